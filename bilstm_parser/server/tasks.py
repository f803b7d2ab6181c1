"""What UDPipe's parameters ask for, as a reader, a step and a writer of the library."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

from bilstm_parser.document.attributes import Origin
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import BLANK, FORM, MISC
from bilstm_parser.errors import ConfigError, fault, quote
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.step import Step
from bilstm_parser.pipeline.streaming import annotate_parts
from bilstm_parser.readers import InputOptions
from bilstm_parser.readers.base import DocumentReader
from bilstm_parser.readers.pieces import cut
from bilstm_parser.readers.plus import with_orders
from bilstm_parser.readers.raw_text import TextReader
from bilstm_parser.readers.word_lists import HorizontalReader, vertical_as_horizontal
from bilstm_parser.server.loaded_models import MODELS
from bilstm_parser.server.offers import COMPONENTS, Offer
from bilstm_parser.writers import plain
from bilstm_parser.writers.base import Writer
from bilstm_parser.writers.conllu import ConlluWriter

_INPUTS = ("conllu", "horizontal", "vertical")
_OUTPUTS: dict[str, Callable[[], Writer]] = {
    "conllu": ConlluWriter,
    "conllu=v2": ConlluWriter,
    "horizontal": plain.HorizontalWriter,
    "horizontal=paragraphs": partial(plain.HorizontalWriter, paragraphs=True),
    "vertical": plain.VerticalWriter,
    "vertical=paragraphs": partial(plain.VerticalWriter, paragraphs=True),
    "plaintext": plain.OriginalTextWriter,
    "plaintext=normalized_spaces": partial(plain.NormalizedTextWriter, paragraphs=True),
}
_LINE_MARKS = re.compile("^\ufeff+|(?<!\r)\r+$", re.MULTILINE)


class Task(NamedTuple):
    """Requests with the same task can share a batch."""

    path: str
    input: str  # of `_INPUTS`, or else text or sentences
    tags: bool
    parses: bool
    ranges: bool = False
    normalizes_spaces: bool = False


def task_for(offer: Offer, parameters: Mapping[str, str]) -> Task:
    for component in COMPONENTS:
        if component in parameters and component not in offer.components:
            raise ConfigError(f"the model {offer.name} has no {component}; choose another model")
    tags, parses = "tagger" in parameters, "parser" in parameters
    if "tokenizer" in parameters:  # it overrules `input`, which UDPipe's own client always sends
        options = {option.partition("=")[0] for option in parameters["tokenizer"].split(";")}
        raw = "sentences" if "presegmented" in options else "text"
        ranges, normalizes = "ranges" in options, "normalized_spaces" in options
        return Task(offer.path, raw, tags, parses, ranges, normalizes)
    given = (parameters.get("input") or "conllu").removesuffix("=v2")
    if given not in _INPUTS:
        raise ConfigError(
            f"input is {quote(given)}; choose from {', '.join(_INPUTS)}, "
            "or add the parameter tokenizer for raw text"
        )
    return Task(offer.path, given, tags, parses)


def writer_for(parameters: Mapping[str, str]) -> Writer:
    name = parameters.get("output") or "conllu"
    if name not in _OUTPUTS:
        raise ConfigError(f"output is {quote(name)}; choose from {', '.join(_OUTPUTS)}")
    return _OUTPUTS[name]()


@dataclass(frozen=True)
class Tools:
    task: Task
    reader: DocumentReader[Any]
    written: tuple[int, ...]  # the columns that the task fills

    def parts(self, data: str, source: str) -> Iterator[Any]:
        if "\0" in data:
            line = data.count("\n", 0, data.index("\0")) + 1
            raise fault(source, line, "the line holds NUL bytes; send plain text in UTF-8")
        if isinstance(self.reader, TextReader):
            yield from self.reader.string_parts(data, Origin(source, "text"))
            return
        lines = _LINE_MARKS.sub("", data) if "\r" in data or "\ufeff" in data else data
        lines += "" if lines.endswith("\n") else "\n"
        if self.task.input == "conllu":
            yield from with_orders([cut([lines], source, plain=False)], self.written)
            return
        if self.task.input == "vertical":
            lines = vertical_as_horizontal(lines)
        sentence_id = 1
        for piece in cut([lines], source, plain=True):
            yield piece, sentence_id
            sentence_id += sum(1 for line in piece.text.split("\n") if line.strip())


@cache
def tools_for(task: Task) -> Tools:
    """Its reader skips invalid sentences, so that one request's fault spares the rest."""
    model = MODELS.get(task.path)
    reader: DocumentReader[Any]
    if task.input in ("horizontal", "vertical"):
        reader = HorizontalReader(InputOptions("tokens", skip_invalid=True))
    else:
        given = InputOptions(task.input, skip_invalid=True, ranges=task.ranges)
        reader = given.open(model.tokenizer)
    return Tools(task, reader, _step(task).written)


def _step(task: Task) -> Step:
    model = MODELS.get(task.path)
    if task.tags:
        options = Options("predicted", predict=model.columns, only_tags=not task.parses)
    else:  # a parser that does not tag for itself needs the missing tags all the same
        options = Options("given" if model.config.tags_itself else "auto")
    return Pipeline(model, options, quiet=True) if task.tags or task.parses else Step()


def annotate_batch(task: Task, parts: Sequence[Any], sources: Sequence[str]) -> list[Document]:
    """A document for each part. Each is from another request, and has a source of its own."""
    found = {}
    for document in list(annotate_parts(tools_for(task).reader, parts, _step(task))):
        if document.size and (task.tags or task.parses):
            MODELS.has_seen(task.path, document.read(FORM).values)
        if task.normalizes_spaces:
            _normalize_spaces(document)
        present = {origin.source for origin in document.attributes.origins}
        for _, block in document.copied:
            present.add(block.source)
            if block.error:
                block.error.__context__ = None  # a cycle, which would keep the text in memory
        for source in present:
            found[source] = document if len(present) == 1 else document.of_source(source)
    return [found.get(source) or Document.of([]) for source in sources]


def _normalize_spaces(document: Document) -> None:
    """For raw text, whose only other lines are multiword tokens."""
    document.columns[MISC] = document.read(MISC).mapped(_without_spaces)
    for number, line in enumerate(document.other_lines):
        cells, _, misc = line.text.rpartition("\t")
        document.other_lines[number] = line._replace(text=f"{cells}\t{_without_spaces(misc)}")


def _without_spaces(misc: str) -> str:
    return "|".join(item for item in misc.split("|") if not item.startswith("Spaces")) or BLANK
