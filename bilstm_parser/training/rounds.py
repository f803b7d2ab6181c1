"""A round is the updates between two dev scores: an epoch, or on a large corpus a part of one."""

from dataclasses import dataclass

import numpy as np

from bilstm_parser.arrays import Ints
from bilstm_parser.config import Config
from bilstm_parser.training.minibatches import minibatches
from bilstm_parser.training.monitor import Record

# An epoch is cut only into rounds that have at least this much.
_ROUND_UPDATES = 500
_ROUND_WORDS = 250_000


@dataclass(frozen=True)
class Round:
    epoch: int  # from 1
    number: int  # within the epoch, from 1
    count: int  # of the epoch's rounds
    earlier: list[Ints]  # the minibatches of the epoch's earlier rounds
    minibatches: list[Ints]
    epoch_updates: int
    random: np.random.Generator
    dropout_seed: int

    @property
    def place(self) -> Record:
        """How the log and the checkpoint name this round."""
        within = {"round": self.number, "rounds": self.count} if self.count > 1 else {}
        return {"epoch": self.epoch} | within

    def noise_for(self, worker: int) -> tuple[np.random.Generator, int]:
        """Its own random numbers, and its own seed for DyNet's dropout."""
        if not worker:
            return self.random, self.dropout_seed
        random = np.random.default_rng([self.dropout_seed, worker])
        return random, _dropout_seed(random)


def next_round(history: list[Record], sentences: Ints, lengths: Ints, config: Config) -> Round:
    """Its random numbers follow from the seed and its place, so a checkpoint need store none."""
    last, epoch = history[-1] if history else {}, next_epoch(history)
    number = 1 if ends_epoch(last) else last["round"] + 1
    random = np.random.default_rng([config.seed, epoch])
    dropout_seed = _dropout_seed(random)
    batches = minibatches(sentences, lengths, config, random)
    if number == 1:
        words = int(lengths[sentences].sum())
        count = max(1, min(len(batches) // _ROUND_UPDATES, words // _ROUND_WORDS))
    else:
        count = last["rounds"]
        random = np.random.default_rng([config.seed, epoch, number])
        dropout_seed = _dropout_seed(random)
    start, end = len(batches) * (number - 1) // count, len(batches) * number // count
    earlier, own = batches[:start], batches[start:end]
    return Round(epoch, number, count, earlier, own, len(batches), random, dropout_seed)


def _dropout_seed(random: np.random.Generator) -> int:
    return int(random.integers(1, 2**31))


def next_epoch(history: list[Record]) -> int:
    """That of the next round."""
    return sum(map(ends_epoch, history)) + 1


def ends_epoch(record: Record) -> bool:
    return record.get("round") == record.get("rounds")
