"""What is analysed: a parser's output file, or a model that is run on the gold file."""

import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from bilstm_parser.analysis.gold import Gold
from bilstm_parser.document.sentence import Sentence
from bilstm_parser.io.files import input_name, is_stream, open_input
from bilstm_parser.io.storage import starts_archive
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.scoring.pairing import NamedSentences, pair_sentences
from bilstm_parser.stored.catalogue import locate

if TYPE_CHECKING:
    from bilstm_parser.stored.model import Model

_READS_GOLD = " (reads gold)"
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class AnalysedSystem:
    name: str
    paths: Sequence[str]  # one for each treebank
    models: "Sequence[Model | None]" = field(repr=False)  # None for an output file

    @classmethod
    def open(cls, name: str, paths: Sequence[str], only_models: bool = False) -> "AnalysedSystem":
        models = [_load(path) if only_models or is_model(path) else None for path in paths]
        architectures = {model.config.arch for model in models if model}
        if len(architectures) > 1:
            log.warning(
                f"{name} pools {' and '.join(sorted(architectures))} models; "
                "give the systems in the same order for each treebank"
            )
        return cls(name, paths, models)

    @property
    def reads_gold(self) -> bool:
        return any(model and model.config.reads_gold for model in self.models)

    def predictions(
        self, gold: Gold, reader: Reader, tags: str, confidence: bool = False
    ) -> Iterator[Sentence]:
        for treebank, path, model in zip(gold.treebanks, self.paths, self.models, strict=True):
            if model:
                yield from parse(model, treebank, tags, confidence=confidence)
            else:
                output = NamedSentences(input_name(path), replace(reader, or_utf8=True).read(path))
                pairs = pair_sentences(NamedSentences(treebank[0].source, treebank), output)
                yield from (predicted for _, predicted in pairs)


def parse(
    model: "Model",
    sentences: Sequence[Sentence],
    tags: str,
    precision: str = "auto",
    confidence: bool = False,
) -> Iterator[Sentence]:
    """Parsed copies, with the tags that the model saw."""
    from bilstm_parser.pipeline.options import Options
    from bilstm_parser.pipeline.pipeline import Pipeline

    pipeline = Pipeline(model, Options(tags, precision=precision, confidence=confidence))
    return (copy for _, copy in pipeline.predictions(sentences))


def flagged(name: str, reads_gold: bool) -> str:
    """The warning is part of the name, so that no score can be shown without it."""
    return name + _READS_GOLD if reads_gold else name


def short_names(groups: Sequence[Sequence[str]]) -> list[str]:
    """A name for each group of files: what its file names share, or its path if that is unclear."""
    stems = [[_stem(path) for path in group] for group in groups]
    by_stem, by_path = list(map(_shared, stems)), list(map(_shared, groups))
    for names in (by_stem, by_path):
        if all(names) and len(set(names)) == len(names):
            return names
    return [f"{number}:{group[0]}" for number, group in enumerate(stems, 1)]


def _stem(path: str) -> str:
    name = os.path.basename(path).removesuffix(".gz")
    stem, extension = os.path.splitext(name)
    return stem if extension in (".conllu", ".conll", ".model") else name


def _shared(names: Sequence[str]) -> str:
    start = os.path.commonprefix(names)  # noqa: RUF071 (by character, as in run-1 and run-2)
    return start if len(names) == 1 else start.rstrip("-_./")


def is_model(path: str) -> bool:
    if is_stream(path):  # it can be read only once
        return False
    with open_input(locate(path)) as stream:
        return starts_archive(stream.read(256))


def _load(path: str) -> "Model":
    from bilstm_parser.stored.model import Model  # late: files alone need no runtime

    return Model.load(path)
