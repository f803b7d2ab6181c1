"""The executor of a command: local processes that never outlive it, or a cluster."""

import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from bilstm_parser.errors import ConfigError, TrainingError
from bilstm_parser.extras import require
from bilstm_parser.io.output import writing

DIED = "a worker died; if memory ran out, lower --jobs"


@contextmanager
def signals_held() -> Iterator[None]:
    """A process that starts in here inherits the mask, so only the parent sees Ctrl-C or SIGHUP."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    held = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
    before = signal.pthread_sigmask(signal.SIG_BLOCK, held)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class _ProcessPool(ProcessPoolExecutor):
    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        with signals_held():
            return super().submit(fn, *args, **kwargs)


def check_workers(jobs: int, scheduler: str | None) -> None:
    if scheduler is None:
        return
    if jobs > 1:
        raise ConfigError("a cluster has its own number of workers; drop --jobs or --scheduler")
    require("--scheduler", "distributed", extra="cluster")


def workers(jobs: int, scheduler: str | None = None) -> AbstractContextManager[Executor | None]:
    """None for one local job: the work then runs in this process."""
    return nullcontext() if jobs == 1 and scheduler is None else executor(jobs, scheduler)


def executor(jobs: int, scheduler: str | None) -> AbstractContextManager[Executor]:
    if scheduler is None:
        return _local(jobs)
    from bilstm_parser.parallel.cluster import cluster  # late: Dask is an extra

    return cluster(scheduler)


@contextmanager
def _local(jobs: int) -> Iterator[Executor]:
    with writing("a temporary folder"):
        scratch = tempfile.TemporaryDirectory(prefix="bparse-", ignore_cleanup_errors=True)
    context = multiprocessing.get_context("spawn")
    with signals_held():  # this starts Python's resource tracker, which a SIGHUP would end
        pool = _ProcessPool(jobs, context, start_worker, (scratch.name,))
    with scratch, pool:
        try:
            yield pool
        except BaseException as error:
            for child in multiprocessing.active_children():
                child.kill()
            if isinstance(error, BrokenExecutor):
                raise TrainingError(DIED) from None
            raise


def start_worker(scratch: str | None) -> None:
    tempfile.tempdir = scratch  # the parent removes what a killed worker leaves
    if hasattr(signal, "pthread_sigmask"):  # the pool ends a worker with SIGTERM
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGTERM})

    def leave_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()
