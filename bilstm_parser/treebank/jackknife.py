"""Annotating each fold of a treebank with what was learned from the other folds."""

import itertools
import logging
from collections.abc import Callable, Iterator, Sequence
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
    tasks = folds(sentences, count, documents)
    results = (
        itertools.starmap(annotate, tasks) if executor is None else _run(executor, annotate, tasks)
    )
    annotated: list[Sentence] = []
    for number, fold in enumerate(results, 1):
        log.info(f"jackknifed fold {number} of {count}")
        annotated += fold
    return annotated


def _run(
    executor: Executor, annotate: Annotate, tasks: list[tuple[list[Sentence], list[Sentence]]]
) -> Iterator[list[Sentence]]:
    # Not `executor.map`: it cancels futures after an error, and a process pool whose workers
    # are then killed hangs on those.
    futures = [executor.submit(annotate, *task) for task in tasks]
    return (future.result() for future in futures)
