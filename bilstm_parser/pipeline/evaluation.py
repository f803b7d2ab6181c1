"""Scoring a model on gold data, from its words or from its running text."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import Sentence, column_named
from bilstm_parser.document.surface import raw_text, surface_tokens
from bilstm_parser.errors import ConfigError, quote
from bilstm_parser.pipeline.options import FURTHER_COLUMNS, Options
from bilstm_parser.pipeline.parsing import text_documents
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.step import Tally
from bilstm_parser.readers import InputOptions
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.scoring.alignment import Alignment
from bilstm_parser.scoring.pairing import NamedSentences
from bilstm_parser.scoring.scores import EvalReport, read_named, report, report_on
from bilstm_parser.stored.model import Model
from bilstm_parser.treebank.gold import Source, listed, read_documents
from bilstm_parser.treebank.packed import PackedSentences

_OUTPUT = "the model's output"
log = logging.getLogger(__name__)


def evaluate_model(
    model: Model,
    options: Options,
    gold: Source,
    reader: Reader,
    punctuation: bool,
    input_format: str,
) -> EvalReport:
    """The model predicts every column that it learned, so that none is scored from a copy."""
    if input_format not in ("conllu", "text"):
        raise ConfigError(f"input is {quote(input_format)}; choose from conllu, text")
    if input_format == "text" and options.tags == "given":
        raise ConfigError("raw text has no tags to take; leave out --tags given")
    options = replace(options, predict=model.columns, enhanced=True)
    pipeline, tally = Pipeline(model, options), Tally()
    if input_format == "text":
        name, sentences = read_named(gold, reader)
        packed = PackedSentences(sentences)
        parsed = NamedSentences(_OUTPUT, _parsed_from_text(pipeline, packed, tally))
        found = report(NamedSentences(name, packed), parsed, punctuation)
    else:
        documents = read_documents(listed(gold), reader)
        found = report_on(_parsed_from_words(pipeline, documents, tally), punctuation)
    found = found.of_model(column_named(n) for n in FURTHER_COLUMNS if n not in model.columns)
    # What the model predicted is not gold, even where it all came out right.
    if tally.counts.tagged:
        found.conditions["tags"] = "predicted"
    if input_format == "text":
        found.conditions["tokens"] = "predicted"
    if model.config.reads_gold:
        found.conditions["note"] = "a diagnostic: this ablated model reads the gold tree"
    return found


def _parsed_from_words(
    pipeline: Pipeline, gold: Iterable[Document], tally: Tally
) -> Iterator[Alignment]:
    for document in gold:
        parsed = pipeline.annotate(document.copy())
        tally.add(parsed)
        yield Alignment.of_same_words(document, parsed)
    tally.finish(pipeline)


def _parsed_from_text(
    pipeline: Pipeline, gold: Sequence[Sentence], tally: Tally
) -> Iterator[Sentence]:
    documents = text_documents(pipeline, raw_text(gold), InputOptions("text"), tally)
    if gold and all(token.space_after for sentence in gold for token in surface_tokens(sentence)):
        log.warning(
            f"{gold[0].source} has no SpaceAfter=No, so its text has a space after every token; "
            "real text is harder to tokenise than these scores suggest"
        )
    for document in documents:
        yield from document.sentences()
