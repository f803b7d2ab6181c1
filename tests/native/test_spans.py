"""Joining spans in C against slices. `make sanitize` runs this file."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bilstm_parser import native

TEXTS = st.text("ab\0éш𐐨\udc80", max_size=6)
PLACES = st.integers(0, 6)


@given(TEXTS, st.lists(st.tuples(TEXTS, PLACES, PLACES, TEXTS), max_size=5))
def test_the_result_is_the_joined_slices(text, parts):
    spans = np.sort(np.array([part[1:3] for part in parts], np.int64).reshape(-1, 2))
    starts, ends = spans.clip(max=len(text)).T.copy()
    before, after = [part[0] for part in parts], [part[3] for part in parts]
    pieces = zip(before, starts, ends, after, strict=True)
    expected = "".join(first + text[start:end] + last for first, start, end, last in pieces)
    assert native.wrap_spans(text, starts, ends, before, after) == expected


@pytest.mark.parametrize(
    ("start", "end", "before"),
    [(-1, 1, [""]), (1, 0, [""]), (0, 3, [""]), (0, 1, []), (0, 1, [b""])],
)
def test_wrong_spans_are_refused(start, end, before):
    with pytest.raises(ValueError):
        native.wrap_spans("ab", np.array([start]), np.array([end]), before, [""])
