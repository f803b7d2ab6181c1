"""A function over a stream in worker processes."""

import os

import pytest

from bilstm_parser.errors import BparseError, DataError
from bilstm_parser.parallel.ordered_map import ordered_map


def test_results_keep_their_order_and_all_come_before_a_pause_or_a_fault():
    seen = []

    def items():
        yield from range(-20, 0)
        yield None
        assert len(seen) == 20
        yield -7
        raise DataError("bad input")

    with pytest.raises(DataError, match="bad input"), ordered_map(abs, items(), 3) as results:
        for result in results:
            seen.append(result)
    assert seen == [*range(20, 0, -1), 7]


def test_a_worker_that_dies_is_an_error():
    with pytest.raises(BparseError, match="worker died"), ordered_map(os._exit, [1], 2) as results:
        list(results)
