"""The work of `parse` with one output, of `tokenize`, and of `Parser.process`."""

from collections.abc import Iterator, Sequence

from bilstm_parser.document.columns import TextColumns
from bilstm_parser.errors import ConfigError, quote
from bilstm_parser.io.files import STANDARD_STREAM
from bilstm_parser.io.input_files import InputFile, files_in
from bilstm_parser.io.overwriting import check_outputs
from bilstm_parser.pipeline.in_place import guarded
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.stage import Counts, Stage
from bilstm_parser.pipeline.streaming import annotate_files, annotate_pieces
from bilstm_parser.readers import RAW_FORMATS, InputOptions
from bilstm_parser.readers.binary_files import check_all_are_text
from bilstm_parser.stored.catalogue import locate
from bilstm_parser.stored.model import Model

_CHUNK_CHARACTERS = 1 << 16


class Unannotated(Stage):
    """The stage of `tokenize`."""

    def annotate_columns(self, columns: TextColumns) -> tuple[bytes, Counts]:
        return columns.to_bytes(), Counts()


def parse_files(
    pipeline: Pipeline,
    model_path: str,
    given: InputOptions,
    paths: Sequence[str],
    output: str,
    force: bool,
    jobs: int,
) -> Counts:
    input_format = given.open(pipeline.model.tokenizer)
    files, in_place = checked_files([locate(model_path)], given, paths, output)
    stage = guarded(pipeline) if in_place and not force else pipeline
    return annotate_files(input_format, files, output, stage, jobs)


def tokenize_files(
    model_path: str, given: InputOptions, paths: Sequence[str], output: str, jobs: int
) -> None:
    input_format = given.open(Model.load(model_path).tokenizer)
    files, _ = checked_files([locate(model_path)], given, paths, output)
    annotate_files(input_format, files, output, Unannotated(), jobs)


def parse_text(
    pipeline: Pipeline, text: str, given: InputOptions, counts: Counts | None = None
) -> Iterator[str]:
    """Yield the CoNLL-U of a raw text, many whole sentences at a time."""
    from bilstm_parser.readers.raw_text import TextFormat  # late: most input is not raw

    input_format = given.open(pipeline.model.tokenizer)
    if not isinstance(input_format, TextFormat):
        raise ConfigError(f"input is {quote(given.format)}; choose from {', '.join(RAW_FORMATS)}")
    starts = range(0, len(text), _CHUNK_CHARACTERS)
    chunks = (text[start : start + _CHUNK_CHARACTERS] for start in starts)
    pieces = input_format.document_pieces(chunks, "<text>", "text")
    return map(bytes.decode, annotate_pieces(input_format, pieces, pipeline, counts or Counts()))


def checked_files(
    protected: Sequence[str], given: InputOptions, paths: Sequence[str], output: str
) -> tuple[list[InputFile], bool]:
    """Also returns whether the output replaces one of them, which only its own format may."""
    files = files_in(paths or [STANDARD_STREAM], output)
    inputs = [file.path for file in files]
    if given.is_annotated and not given.tsv:
        in_place = check_outputs([output], protected, rewritable=inputs)
    else:
        in_place = check_outputs([output], [*protected, *inputs])
    if not given.skip_invalid:
        check_all_are_text(inputs, given.encoding)
    return files, in_place
