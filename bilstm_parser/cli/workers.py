"""Local worker processes that never outlive the command."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager

from bilstm_parser.errors import TrainingError


@contextmanager
def workers(jobs: int) -> Iterator[Executor | None]:
    """None for one job: the work then runs in this process."""
    if jobs == 1:
        yield None
        return
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(jobs, context, initializer=_follow_parent) as executor:
        try:
            yield executor
        except BrokenExecutor:
            raise TrainingError("a worker process died; if memory ran out, lower --jobs") from None
        finally:
            for child in multiprocessing.active_children():
                child.kill()


def _follow_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports it, and stops the workers

    def leave_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()
