"""The sentences of each update: of like length, in a fresh grouping and order each epoch."""

import numpy as np

from bilstm_parser.arrays import Ints
from bilstm_parser.config import Config

_LENGTH_SPREAD = 0.15  # of its logarithm: a little variety in a batch costs little time


def minibatches(
    sentences: Ints, lengths: Ints, config: Config, random: np.random.Generator
) -> list[Ints]:
    if config.batch_words:
        return _by_words(sentences, lengths, config, random)
    shuffled, size = random.permutation(sentences), config.batch_size
    ordered = shuffled[np.argsort(lengths[shuffled], kind="stable")]
    starts = random.permutation(range(0, len(ordered), size))
    return [ordered[start : start + size] for start in starts]


def _by_words(
    sentences: Ints, lengths: Ints, config: Config, random: np.random.Generator
) -> list[Ints]:
    """Each update then weighs about the same, which it must if its gradient is clipped."""
    blurred = np.log(lengths[sentences]) + random.normal(0, _LENGTH_SPREAD, len(sentences))
    ordered = sentences[np.argsort(blurred)]
    numbers = np.cumsum(lengths[ordered]) // config.batch_words
    batches = [
        part
        for group in np.split(ordered, np.flatnonzero(np.diff(numbers)) + 1)
        for part in np.array_split(group, -(-len(group) // config.batch_size))
    ]
    return [batches[index] for index in random.permutation(len(batches))]
