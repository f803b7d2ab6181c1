"""Files and strings as documents, by the formats of `--input`."""

import pkgutil
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from bilstm_parser.errors import ConfigError, ModelError, quote

if TYPE_CHECKING:
    from bilstm_parser.readers.base import DocumentReader
    from bilstm_parser.readers.raw_text import TextReader
    from bilstm_parser.tokenizer.tokenizer import Tokenizer

# By name, so that a command imports only the one that it reads.
TOKENIZED_FORMATS = {
    "conllu": "conllu_documents:ConlluReader",
    "tokens": "tokens:TokensReader",
}
RAW_FORMATS = {
    "text": "raw_text:TextReader",
    "paragraphs": "raw_text:ParagraphsReader",
    "sentences": "raw_text:SentencesReader",
}
TABLE_FORMATS = {
    "csv": "csv_rows:CsvReader",
    "tsv": "csv_rows:CsvReader",
    "jsonl": "json_rows:JsonLinesReader",
}
FORMATS = TOKENIZED_FORMATS | RAW_FORMATS | TABLE_FORMATS


@dataclass(frozen=True)
class InputOptions:
    format: str = "conllu"
    encoding: str = "utf-8"
    skip_invalid: bool = False
    ranges: bool = False
    text_column: str | None = None
    id_column: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.format, str) or self.format not in FORMATS:
            raise ConfigError(f"input is {quote(self.format)}; choose from {', '.join(FORMATS)}")
        if self.ranges and not self.is_raw:
            raise ConfigError("only raw text has ranges; pass --input text, or leave out --ranges")
        if (self.text_column or self.id_column) and not self.is_table:
            raise ConfigError("only a table has columns to name; pass --input csv, tsv or jsonl")

    @property
    def is_raw(self) -> bool:
        return self.format in RAW_FORMATS or self.is_table

    @property
    def is_table(self) -> bool:
        return self.format in TABLE_FORMATS

    @property
    def is_annotated(self) -> bool:
        """Whether the words may come with columns of their own."""
        return self.format == "conllu"

    def check(self, tokenizer: "Tokenizer | None") -> None:
        if self.is_raw and tokenizer is None:
            raise ModelError(
                "this model cannot read raw text: it is from an earlier release, or was trained "
                "without a tokeniser. Train it again, or tokenise with another model, as in: "
                "bparse tokenize en FILE | bparse parse MODEL"
            )

    def open(self, tokenizer: "Tokenizer | None" = None) -> "DocumentReader[Any]":
        self.check(tokenizer)
        return pkgutil.resolve_name(f"{__name__}.{FORMATS[self.format]}")(self, tokenizer)

    def open_raw(self, tokenizer: "Tokenizer | None") -> "TextReader":
        """For strings."""
        if self.format not in RAW_FORMATS:
            raise ConfigError(
                f"input is {quote(self.format)}; choose from {', '.join(RAW_FORMATS)}"
            )
        return cast("TextReader", self.open(tokenizer))
