"""Annotating each fold of a treebank with what was learned from the other folds."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Executor

from bilstm_parser.treebank.sentence import Sentence
from bilstm_parser.treebank.splits import folds

# Learns from the first list, and returns an annotated copy of the second.
Annotate = Callable[[list[Sentence], list[Sentence]], list[Sentence]]
log = logging.getLogger(__name__)


def jackknife(
    sentences: Sequence[Sentence],
    annotate: Annotate,
    count: int,
    documents: bool = False,
    executor: Executor | None = None,
) -> list[Sentence]:
    """Annotated copies of the sentences, in their own order."""
    others, held_out = zip(*folds(sentences, count, documents), strict=True)
    results = (
        executor.map(annotate, others, held_out) if executor else map(annotate, others, held_out)
    )
    annotated: list[Sentence] = []
    for number, fold in enumerate(results, 1):
        log.info(f"jackknifed fold {number} of {count}")
        annotated += fold
    return annotated
