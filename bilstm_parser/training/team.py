"""Processes that update the same weights at once, as in Hogwild (Niu et al. 2011).

DyNet shares its parameters only if told so at import, and never frees them. So the first worker is
a new program, which forks the others, and their shared memory goes when they do. They share the
gradients and the optimiser's moments too. The caller is left free to score and to save.
"""

import logging
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection, wait
from typing import Any, cast

from bilstm_parser import limits
from bilstm_parser.errors import TrainingError
from bilstm_parser.models.backend import SHARE_WEIGHTS
from bilstm_parser.parallel.workers import DIED, signals_held, start_worker
from bilstm_parser.runtime.network import Network
from bilstm_parser.runtime.weights import Weights
from bilstm_parser.training.data import TrainingData
from bilstm_parser.training.rounds import Round
from bilstm_parser.training.transformer import features_kept
from bilstm_parser.training.updates import Turns, Update, Updater, UsableSentences

# Not by multiprocessing, which would run the caller's script again.
_PROGRAM = f"from {__name__} import lead; lead()"
# A gradient is computed while others move the weights, which at first unsettles the network.
_LONE_UPDATES = 150
log = logging.getLogger(__name__)


class WorkerDied(TrainingError):
    """Killed from outside, so the run can be resumed."""


class Team:
    """Stands in for an `Updater`."""

    sentences: UsableSentences

    def __init__(self, pipes: Sequence[Connection], features: str) -> None:
        self._pipes, self._features = pipes, features

    def start(self, network: Network[Any], weights: Weights, data: TrainingData) -> "Team":
        _send(self._pipes[0], (network, weights, data, self._features))
        (self.sentences,) = _answers(self._pipes[:1])
        return self

    def learn(self, this: Round, snapshots: set[int]) -> Iterator[Update]:
        """The workers begin now, and not when the first update is asked for."""
        for pipe in self._pipes:
            _send(pipe, (this, snapshots))
        return _answers(self._pipes)


UpdaterMaker = Callable[[Network[Any], Weights, TrainingData], Updater | Team]


def updaters(jobs: int, features: str) -> AbstractContextManager[UpdaterMaker]:
    """`features` is the file in which a transformer's features are kept."""
    if jobs > 1 and not hasattr(os, "fork"):
        log.warning("this system cannot fork processes, so the network learns in one job")
        jobs = 1
    return nullcontext(Updater) if jobs == 1 else _team(jobs, features)


@contextmanager
def _team(jobs: int, features: str) -> Iterator[UpdaterMaker]:
    environment = os.environ | {SHARE_WEIGHTS: "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    environment |= dict.fromkeys([*limits.BLAS_THREAD_VARIABLES, "OMP_NUM_THREADS"], "1")
    with ExitStack() as stack:
        ours, theirs = zip(*(multiprocessing.Pipe() for _ in range(jobs)), strict=True)
        for pipe in *ours, *theirs:
            stack.enter_context(pipe)
        handles = [pipe.fileno() for pipe in theirs]
        command = [sys.executable, "-P", "-c", _PROGRAM, *map(str, handles)]
        with signals_held():
            first = subprocess.Popen(
                command, stdin=subprocess.PIPE, env=environment, pass_fds=handles
            )
            stack.callback(first.communicate, b"stop")
        for pipe in theirs:
            pipe.close()
        yield Team(ours, features).start


def _send(pipe: Connection, message: object) -> None:
    with suppress(OSError):  # a dead worker shows when its answer is due
        pipe.send(message)


def _answers(pipes: Sequence[Connection]) -> Iterator[Any]:
    """As they come, until each worker has sent None."""
    busy = list(pipes)
    while busy:
        for pipe in cast(list[Connection], wait(busy)):
            try:
                answer = pipe.recv()
            except (EOFError, OSError):
                raise WorkerDied(DIED) from None
            if answer is None:
                busy.remove(pipe)
            elif isinstance(answer, Exception):
                raise answer
            elif not isinstance(answer, logging.LogRecord):
                yield answer
            elif (logger := logging.getLogger(answer.name)).isEnabledFor(answer.levelno):
                logger.handle(answer)


class _SharedTurns(Turns):
    """Whoever is free takes the next minibatch."""

    def __init__(self, jobs: int) -> None:
        context = multiprocessing.get_context("fork")
        self._taken, self._all_ready = context.Value("q"), context.Barrier(jobs)

    def take(self, this: Round) -> Iterator[int]:
        count = len(this.minibatches)
        if not self.worker:
            done = (this.epoch - 1) * this.epoch_updates + len(this.earlier)
            self._taken.value = min(count, max(0, _LONE_UPDATES - done))
            yield from range(1, self._taken.value + 1)
        self._all_ready.wait()
        while True:
            with self._taken.get_lock():
                number = self._taken.value = self._taken.value + 1
            if number > count:
                return
            yield number


class _ToCaller(QueueHandler):
    def enqueue(self, record: logging.LogRecord) -> None:
        _send(cast(Connection, self.queue), record)


def lead() -> None:
    """The first worker. Its arguments are the pipes of all."""
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGTERM})
    threading.Thread(target=_leave_with_caller).start()
    pipes = [Connection(int(handle)) for handle in sys.argv[1:]]
    with _reporting_to(pipes[0]), ExitStack() as stack:
        network, weights, data, features = pipes[0].recv()
        stack.enter_context(features_kept(network.config, features))
        updater, turns = Updater(network, weights, data), _SharedTurns(len(pipes))
        del weights, data
        updater.optimizer.share()
        for worker in range(1, len(pipes)):
            arguments = updater, turns, pipes, worker
            multiprocessing.get_context("fork").Process(target=_follow, args=arguments).start()
            pipes[worker].close()  # a pipe must end with its worker
        pipes[0].send(updater.sentences)
        pipes[0].send(None)
        _serve(updater, turns, pipes[0])


def _follow(updater: Updater, turns: Turns, pipes: list[Connection], worker: int) -> None:
    start_worker(None)
    turns.worker = worker
    for pipe in pipes[:worker] + pipes[worker + 1 :]:
        pipe.close()
    with _reporting_to(pipes[worker]):
        _serve(updater, turns, pipes[worker])


def _serve(updater: Updater, turns: Turns, pipe: Connection) -> None:
    while True:
        this, snapshots = pipe.recv()
        for update in updater.learn(this, snapshots, turns):
            pipe.send(update)
        pipe.send(None)


@contextmanager
def _reporting_to(pipe: Connection) -> Iterator[None]:
    """Messages and errors are the caller's to show."""
    logger = logging.getLogger("bilstm_parser")
    logger.setLevel(logging.INFO)
    logger.handlers = [_ToCaller(cast(Any, pipe))]
    with pipe:
        try:
            yield
        except Exception as error:
            error.add_note(f"In a worker: {traceback.format_exc()}")
            _send(pipe, error)


def _leave_with_caller() -> None:
    """The standard input also ends if the caller is killed."""
    os.read(0, 1)
    for child in multiprocessing.active_children():
        child.kill()
        child.join()
    os._exit(0)
