"""The queue of work, in which requests take turns, a part at a time, and share their batches."""

import asyncio
import itertools
import logging
import signal
import time
from collections.abc import AsyncIterator
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

from bilstm_parser.document.document import Document
from bilstm_parser.errors import DataError
from bilstm_parser.parallel.workers import DIED
from bilstm_parser.readers.conllu import RAW_TEXT_ADVICE
from bilstm_parser.server.tasks import Task, Tools, annotate_batch, tools_for

_PATIENCE = 2.0  # seconds for which a part of full size lets smaller ones overtake it
log = logging.getLogger(__name__)


@dataclass
class _Waiting:
    task: Task
    part: Any
    source: str
    share: float  # of a batch
    due: float
    result: asyncio.Future[Document]


class Batcher:
    """Nothing waits for a batch to fill: a batch is what arrived during the one before."""

    def __init__(self, workers: Executor, jobs: int) -> None:
        self._workers, self._idle = workers, jobs
        self._waiting: list[_Waiting] = []
        self._loader = ThreadPoolExecutor(1)  # one thread, so that no model is loaded twice
        self._tools: dict[Task, Tools] = {}
        self._numbers = itertools.count(1)

    async def documents(self, task: Task, data: str) -> AsyncIterator[Document]:
        loop = asyncio.get_running_loop()
        if task not in self._tools:
            self._tools[task] = await loop.run_in_executor(self._loader, tools_for, task)
        tools, source = self._tools[task], f"data of request {next(self._numbers)}"
        try:
            for part in tools.parts(data, source):
                share, result = tools.reader.share(part), loop.create_future()
                due = time.monotonic() + _PATIENCE * share
                self._waiting.append(_Waiting(task, part, source, share, due, result))
                loop.call_soon(self._start)
                document = await result
                for _, block in document.copied:
                    if block.error:
                        raise DataError(str(block.error))
                yield document
        except DataError as error:
            message = str(error).replace(f"{source}:", "data, line ", 1)
            if task.input == "conllu":
                message = message.replace(RAW_TEXT_ADVICE, "")
                message += "\nThe data was read as CoNLL-U. Raw text needs the parameter tokenizer."
            raise DataError(message) from None

    def _start(self) -> None:
        while self._idle and self._waiting:
            batch = self._next_batch()
            parts, sources = [own.part for own in batch], [own.source for own in batch]
            self._idle -= 1
            work = asyncio.create_task(self._annotated(batch[0].task, parts, sources))
            work.add_done_callback(partial(self._deliver, batch))

    def _next_batch(self) -> list[_Waiting]:
        first, *others = sorted(self._waiting, key=lambda own: own.due)
        batch, filled, self._waiting = [first], first.share, []
        for own in others:
            if own.task == first.task and filled + own.share <= 1:
                batch.append(own)
                filled += own.share
            else:
                self._waiting.append(own)
        return batch

    async def _annotated(self, task: Task, parts: list[Any], sources: list[str]) -> list[Document]:
        loop = asyncio.get_running_loop()
        try:
            return await loop.run_in_executor(self._workers, annotate_batch, task, parts, sources)
        except BrokenExecutor:  # it would fail every later request too
            log.error(DIED)
            signal.raise_signal(signal.SIGTERM)
            raise

    def _deliver(self, batch: list[_Waiting], work: asyncio.Task[list[Document]]) -> None:
        if work.cancelled():  # by a second Ctrl-C
            return
        for number, own in enumerate(batch):
            if own.result.cancelled():
                continue
            if error := work.exception():
                own.result.set_exception(error)
            else:
                own.result.set_result(work.result()[number])
        self._idle += 1
        self._start()
