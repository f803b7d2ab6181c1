import random

import pytest

from bilstm_parser import native


@pytest.mark.parametrize("letters", ["\n", "a\n", "é\n", "\u0a0a\n", "\U00010a0a\ud800\n"])
def test_lines_are_counted_as_python_counts_them(letters):
    draw = random.Random(0)
    for size in [0, 1, 127, 4095, 4096, 4097, 10_000]:
        text = "".join(draw.choices(letters, k=size))
        assert native.count_lines(text) == text.count("\n")
        for end in [0, size // 2, size + 1]:
            assert native.count_lines(text, end) == text.count("\n", 0, end)
