"""Local worker processes that never outlive the command."""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

from bilstm_parser.errors import BparseError, TrainingError
from bilstm_parser.files import writing

_shared: list[Callable[[Any], Any]] = []  # filled only in a worker


class _Pool(ProcessPoolExecutor):
    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """Workers start here. They inherit the mask, so only the parent ever sees Ctrl-C."""
        if not hasattr(signal, "pthread_sigmask"):
            return super().submit(fn, *args, **kwargs)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
        try:
            return super().submit(fn, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def workers(jobs: int, shared: Callable[[Any], Any] | None = None) -> Iterator[Executor | None]:
    """None for one job: the work then runs in this process.

    `shared` is the function of `map_in_order`. On Linux the workers are then forked, so they use
    this process's copy of all that it holds; elsewhere each is sent its own.
    """
    if jobs == 1:
        yield None
        return
    with writing("a temporary folder"):
        scratch = tempfile.TemporaryDirectory(prefix="bparse-", ignore_cleanup_errors=True)
    context = multiprocessing.get_context("fork" if shared and sys.platform == "linux" else "spawn")
    with scratch, _Pool(jobs, context, _start_worker, (scratch.name, shared)) as executor:
        try:
            yield executor
        except BaseException as error:
            for child in multiprocessing.active_children():
                child.kill()
            if isinstance(error, BrokenExecutor):
                raise TrainingError("a worker died; if memory ran out, lower --jobs") from None
            raise


def map_in_order(executor: Executor, items: Iterable[Any], most: int) -> Iterator[Any]:
    """The shared function's results, with at most `most` under way.

    All come out before an item that is None is passed, and before a fault in the items is raised.
    """
    pending: deque[Future[Any]] = deque()
    fault = None
    try:
        for item in items:
            if item is not None:
                pending.append(executor.submit(_call_shared, item))
            while len(pending) > (0 if item is None else most):
                yield pending.popleft().result()
    except BparseError as error:
        fault = error
    yield from (future.result() for future in pending)
    if fault:
        raise fault


def _call_shared(argument: Any) -> Any:
    return _shared[0](argument)


def _start_worker(scratch: str, shared: Callable[[Any], Any] | None) -> None:
    _shared.extend(filter(None, [shared]))
    tempfile.tempdir = scratch  # the parent removes what a killed worker leaves
    if hasattr(signal, "pthread_sigmask"):  # the pool ends a worker with SIGTERM
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGTERM})

    def leave_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()
