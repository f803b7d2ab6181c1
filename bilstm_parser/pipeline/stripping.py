"""The work of `bparse strip`."""

from collections.abc import Sequence

import numpy as np

from bilstm_parser.document.document import Document
from bilstm_parser.document.highlights import HIGHLIGHT
from bilstm_parser.document.probabilities import clear_confidence
from bilstm_parser.io.overwriting import check_unused
from bilstm_parser.pipeline.parsing import checked_files
from bilstm_parser.pipeline.step import Step
from bilstm_parser.pipeline.streaming import annotate_files
from bilstm_parser.readers import InputOptions
from bilstm_parser.writers.conllu import ConlluWriter


class Stripping(Step):
    def annotate(self, document: Document) -> Document:
        clear_confidence(document, np.ones(document.size, bool))
        comments = document.attributes.comments
        comments[:] = [HIGHLIGHT.sub("", own) for own in comments]
        return document


def strip_files(given: InputOptions, paths: Sequence[str], output: str, force: bool) -> None:
    files, in_place = checked_files([], given, paths, output)
    if not in_place and not force:
        check_unused(output)
    annotate_files(given.open(), files, Stripping(), ConlluWriter(), output)
