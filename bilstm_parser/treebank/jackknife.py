"""Annotating each fold of a treebank with what was learned from the other folds."""

import itertools
import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from typing import TypeVar

from bilstm_parser.document.sentence import Sentence
from bilstm_parser.treebank.splits import folds

T = TypeVar("T")
# Learns from the first list, and annotates the second: as copies, or in any other form.
Annotate = Callable[[list[Sentence], list[Sentence]], list[T]]
log = logging.getLogger(__name__)


def jackknife(
    sentences: Sequence[Sentence],
    annotate: Annotate[T],
    count: int,
    documents: bool = False,
    executor: Executor | None = None,
) -> list[T]:
    """What `annotate` makes of each fold, in the order of the sentences."""
    tasks = folds(sentences, count, documents)
    results: Iterator[list[T]] = itertools.starmap(annotate, tasks)
    if executor:
        # Not `executor.map`: it cancels futures after an error, and a process pool whose workers
        # are then killed hangs on those.
        futures = [executor.submit(annotate, *task) for task in tasks]
        results = (future.result() for future in futures)
    annotated: list[T] = []
    for number, fold in enumerate(results, 1):
        log.info(f"jackknifed fold {number} of {count}")
        annotated += fold
    return annotated
