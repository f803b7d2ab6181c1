"""Prints the core's float32 GFLOPS or, given a model, the multiply-adds per word of its weights.

A program of its own, since NumPy would add to the peak memory of all that the benchmark starts.
"""

import json
import math
import sys
import timeit

import numpy as np

from bilstm_parser.stored.model import Model

SIZE = 1000
# Applied once to a batch, looked up, or used only in training.
NOT_PER_WORD = {"missing.matrix", "labels.distance", "xpos.matrix", "feats.matrix"}


def gflops() -> float:
    matrix = np.ones((SIZE, SIZE), np.float32)
    return 2 * SIZE**3 / 1e9 / min(timeit.repeat(lambda: matrix @ matrix, number=1, repeat=20))


def multiply_adds(model: str) -> dict[str, int]:
    """Holds for the graph-based parsers, which apply each matrix once to each word."""
    return {
        name: math.prod(spec.shape)
        for name, spec in Model.load(model).network.specs().items()
        if len(spec.shape) > 1 and not spec.sparse and name not in NOT_PER_WORD
    }


if __name__ == "__main__":
    print(json.dumps(multiply_adds(sys.argv[1]) if sys.argv[1:] else gflops()))
