"""Progress: a bar on a terminal, and a plain line now and then elsewhere."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, ProgressColumn, TextColumn

from bilstm_parser.training.monitor import Monitor

_SECONDS_BETWEEN_LINES = 60
_SECONDS_BETWEEN_IMPACT_LINES = 20
log = logging.getLogger(__name__)


def _wants_bar() -> bool:
    return bool(sys.stderr) and sys.stderr.isatty() and log.isEnabledFor(logging.INFO)


def _new_bar(*columns: ProgressColumn) -> Progress:
    return Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)


class ProgressMonitor(Monitor):
    def __init__(self, path: str | None) -> None:
        super().__init__(path)
        self._bar: Progress | None = None
        self._first_update: tuple[float, int] | None = None  # when, and after how many words
        self._epoch = self._all_words = 0
        self._last_line_time = 0.0

    @contextmanager
    def shown(self) -> Iterator[None]:
        if not _wants_bar():
            yield
            return
        with _new_bar(BarColumn(bar_width=16), TextColumn("{task.description}")) as self._bar:
            self._task = self._bar.add_task("preparing", total=None)
            yield

    def progress(self, epoch: int, words: int, all_words: int, loss: float) -> None:
        now = time.perf_counter()
        done = (epoch - 1) * all_words + words
        if epoch != self._epoch:
            self._epoch, self._last_line_time = epoch, now
        if self._first_update is None or all_words != self._all_words:
            self._first_update, self._all_words = (now, done), all_words
            return
        started, done_before = self._first_update
        speed = (done - done_before) / (now - started)
        left = timedelta(seconds=round((self.epochs * all_words - done) / speed))
        status = f"epoch {epoch}/{self.epochs}: loss {loss:.3f}, {speed:,.0f} words/s, {left} left"
        if self._bar:
            self._bar.update(self._task, description=status, completed=words, total=all_words)
        elif now - self._last_line_time >= _SECONDS_BETWEEN_LINES:
            self._last_line_time = now
            log.info(status)


@contextmanager
def impact_progress(total: float) -> Iterator[Callable[[float], None]]:
    """Yields the function that hears of each piece of work done."""
    if _wants_bar():
        with _new_bar() as bar:
            task = bar.add_task("measuring impact", total=total)
            yield lambda amount: bar.advance(task, amount)
        return
    done, last_line = 0.0, time.perf_counter()

    def advance(amount: float) -> None:
        nonlocal done, last_line
        done += amount
        if time.perf_counter() - last_line >= _SECONDS_BETWEEN_IMPACT_LINES:
            last_line = time.perf_counter()
            log.info(f"measuring impact: {done / total:.0%}")

    yield advance
