"""The n-grams of C against slices. `make sanitize` runs this file."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bilstm_parser import native

COUNTS = st.integers(0, 9)


@given(st.text("ab\0éш𐐨\udc80", max_size=12), COUNTS, COUNTS, COUNTS)
def test_grams_are_the_slices_of_the_word(word, prefixes, suffixes, inner):
    def first(grams, count):
        return (grams + [""] * count)[:count]

    sizes, inside = range(1, len(word) + 1), word[1:-1]
    expected = first(["<" + word[:size] for size in sizes], prefixes)
    expected += first([">" + word[-size:] for size in sizes], suffixes)
    expected += first(["~" + inside[at : at + 3] for at in range(len(inside) - 2)][::-1], inner)
    assert native.letter_grams(word, prefixes, suffixes, inner) == expected


@given(st.lists(st.text("ab\0éш𐐨\udc80", max_size=12), max_size=5), COUNTS, COUNTS, COUNTS)
def test_two_grams_have_one_hash_exactly_if_they_are_equal(words, prefixes, suffixes, inner):
    grams = [
        gram for word in words for gram in native.letter_grams(word, prefixes, suffixes, inner)
    ]
    found = np.empty((len(words), prefixes + suffixes + inner), np.int64)
    expected = np.empty(len(grams), np.int64)
    native.hash_letter_grams(words, prefixes, suffixes, inner, found)
    native.hash_texts(grams, expected)
    assert found.reshape(-1).tolist() == expected.tolist()
    assert len(set(expected.tolist())) == len(set(grams))
