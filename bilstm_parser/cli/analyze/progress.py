"""The progress of gradient passes: a bar on a terminal, and a plain line now and then elsewhere."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bilstm_parser.cli.progress import new_bar, wants_bar

_SECONDS_BETWEEN_LINES = 20
log = logging.getLogger(__name__)


@contextmanager
def progress(total: float) -> Iterator[Callable[[float], None]]:
    """Yields the function that hears of each piece of work done."""
    if wants_bar():
        with new_bar() as bar:
            task = bar.add_task("measuring impact", total=total)
            yield lambda amount: bar.advance(task, amount)
        return
    done, last_line = 0.0, time.perf_counter()

    def advance(amount: float) -> None:
        nonlocal done, last_line
        done += amount
        if time.perf_counter() - last_line >= _SECONDS_BETWEEN_LINES:
            last_line = time.perf_counter()
            log.info(f"measuring impact: {done / total:.0%}")

    yield advance
