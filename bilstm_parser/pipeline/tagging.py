"""The work of `bparse tag`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import UPOS
from bilstm_parser.errors import ModelError
from bilstm_parser.pipeline.in_place import InPlace
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.parsing import checked_files
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.prediction import tag_with_crf
from bilstm_parser.pipeline.step import Step
from bilstm_parser.pipeline.streaming import annotate_files
from bilstm_parser.readers import InputOptions
from bilstm_parser.stored.catalogue import archive_named
from bilstm_parser.stored.model import Model, stored_tagger
from bilstm_parser.tagging.tagger import Tagger
from bilstm_parser.writers.conllu import ConlluWriter


@dataclass(frozen=True)
class CrfStep(Step):
    tagger: Tagger
    keep: bool

    @property
    def written(self) -> tuple[int, ...]:
        return (UPOS,)

    def annotate(self, document: Document) -> Document:
        tag_with_crf(document, self.tagger, not self.keep)
        return document


def tagging_step(path: str, keep: bool) -> Step:
    """From a tagger saved alone, the one inside a parser's model, or a parser that tags."""
    archive = archive_named(path)
    if "tagger" in archive.description:
        return CrfStep(stored_tagger(archive, path), keep)
    model = Model.from_archive(archive, path)
    if not model.can_tag:
        raise ModelError(f"{path} has no tagger: its training data had no UPOS; use another model")
    return Pipeline(model, Options("auto" if keep else "predicted", only_tags=True), quiet=True)


def tag_files(
    make_step: Callable[[], Step],
    protected: Sequence[str],
    given: InputOptions,
    paths: Sequence[str],
    output: str,
    guards_tags: bool,
) -> None:
    """The files are checked first, since `make_step` may train a tagger."""
    files, in_place = checked_files(protected, given, paths, output)
    step = make_step()
    if in_place and guards_tags:
        step = InPlace(step, {UPOS: "--keep or --force"})
    annotate_files(given.open(), files, step, ConlluWriter(), output)
