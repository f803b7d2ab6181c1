"""A function over a stream, in worker processes, with the results in order.

Each worker has a pipe of its own. With an executor's shared one, a worker that is killed while
it sends a large result would leave the parent waiting for the rest.
"""

import multiprocessing
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from bilstm_parser.errors import BparseError
from bilstm_parser.parallel.workers import DIED, signals_held, start_worker

_AHEAD_PER_WORKER = 2  # results that may wait for an earlier one


@contextmanager
def ordered_map(
    function: Callable[[Any], Any], items: Iterable[Any], jobs: int, fresh: bool = False
) -> Iterator[Iterator[Any]]:
    """An item that is None is a pause, at which all pending results come out.

    They also come out before a fault in the items is raised.
    On Linux the workers are forked, and share all that the function holds. Elsewhere, or if they
    must be `fresh`, each starts anew and gets a copy.
    """
    workers = _PipedWorkers(function, jobs, "spawn" if fresh or sys.platform != "linux" else "fork")
    try:
        yield workers.results(items)
    finally:
        workers.stop()


class _PipedWorkers:
    def __init__(self, function: Callable[[Any], Any], jobs: int, start_method: str) -> None:
        self._context: Any = multiprocessing.get_context(start_method)
        self._function = function
        self._jobs = jobs
        self._processes: list[multiprocessing.process.BaseProcess] = []
        self._idle: list[Connection] = []
        self._busy: dict[Connection, int] = {}  # with the number of its item
        self._done: dict[int, tuple[Any, Exception | None]] = {}
        self._sent = 0
        self._yielded = 0

    def results(self, items: Iterable[Any]) -> Iterator[Any]:
        faults = []

        def until_a_fault() -> Iterator[Any]:
            try:
                yield from items
            except BparseError as error:
                faults.append(error)

        for item in until_a_fault():
            yield from self._drain_to(0 if item is None else _AHEAD_PER_WORKER * self._jobs)
            if item is not None:
                self._send(item)
        yield from self._drain_to(0)
        if faults:
            raise faults[0]

    def stop(self) -> None:
        for process in self._processes:
            process.kill()
            process.join()

    def _drain_to(self, outstanding: int) -> Iterator[Any]:
        """Pass on what is ready, and wait for more until so few are left."""
        while self._yielded in self._done or self._sent - self._yielded > outstanding:
            while self._yielded not in self._done:
                self._receive()
            result, error = self._done.pop(self._yielded)
            if error:
                raise error
            self._yielded += 1
            yield result

    def _send(self, item: Any) -> None:
        if not self._idle and len(self._processes) < self._jobs:
            self._start()
        while not self._idle:
            self._receive()
        pipe = self._idle.pop()
        self._busy[pipe] = self._sent
        self._sent += 1
        with suppress(OSError):  # a dead worker shows when its result is due
            pipe.send(item)

    def _receive(self) -> None:
        ready = wait(list(self._busy))
        for pipe in [pipe for pipe in self._busy if pipe in ready]:
            number = self._busy.pop(pipe)
            self._idle.append(pipe)
            try:
                self._done[number] = pipe.recv()
            except (EOFError, OSError):
                self._done[number] = None, BparseError(DIED)

    def _start(self) -> None:
        multiprocessing.current_process().daemon = False  # or a Dask worker may start no process
        ours, theirs = self._context.Pipe()
        arguments = self._function, theirs, tempfile.tempdir
        with theirs, signals_held():
            process = self._context.Process(target=_serve, args=arguments, daemon=True)
            process.start()
            self._processes.append(process)
        self._idle.append(ours)


def _serve(function: Callable[[Any], Any], pipe: Connection, scratch: str | None) -> None:
    start_worker(scratch)
    with suppress(EOFError, OSError):  # the parent has gone
        while True:
            item = pipe.recv()
            try:
                answer: tuple[Any, Exception | None] = function(item), None
            except Exception as error:
                answer = None, error
            pipe.send(answer)
