import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bilstm_parser.errors import ModelError
from bilstm_parser.io.storage import Archive, read_archive, reading, write_archive
from bilstm_parser.tokenizer.tokenizer import Tokenizer

TEXT = "a b ab's cd's do da de. A-b 12 ก가?"
ODD_VALUES = [
    None,
    -1,
    1,
    2**70,
    0.5,
    True,
    "",
    "x",
    "form@99",
    "a\tb",
    [],
    [[]],
    ["x"],
    {},
    {"x": 1},
]


def archive_of(tokenizer):
    archive = Archive({}, {})
    tokenizer.add_to(archive)
    return copy.deepcopy(archive)


def assert_refused_or_usable(archive):
    try:
        with reading("model"):
            tokenizer = Tokenizer.from_archive(archive)
    except ModelError:
        return
    tokens = tokenizer.tokenize(TEXT)
    assert "".join(tokens.forms(TEXT)).replace(" ", "") == TEXT.replace(" ", "")
    for words in tokens.multiword.values():
        assert len(words) > 1 and all(word.isprintable() and word.strip() for word in words)


def test_a_stored_tokeniser_decides_the_same(eager, tmp_path):
    write_archive(tmp_path / "model", archive_of(eager))
    loaded = Tokenizer.from_archive(read_archive(tmp_path / "model"))
    assert eager.tokenize(TEXT).multiword
    np.testing.assert_equal(loaded.tokenize(TEXT), eager.tokenize(TEXT))


@given(st.data())
def test_a_damaged_description_is_refused_or_harmless(eager, data):
    archive = archive_of(eager)
    holder, key = archive.description, "tokenizer"
    for _ in range(data.draw(st.integers(0, 5))):
        if isinstance(inner := holder[key], dict | list) and inner:
            keys = list(inner) if isinstance(inner, dict) else range(len(inner))
            holder, key = inner, data.draw(st.sampled_from(keys))
    holder[key] = data.draw(st.sampled_from(ODD_VALUES))
    assert_refused_or_usable(archive)


@pytest.mark.parametrize(
    "damage",
    [
        np.flip,
        np.zeros_like,
        np.float32,
        np.atleast_3d,
        np.invert,
        lambda a: a[:0],
        lambda a: a + 99,
    ],
)
def test_a_damaged_array_is_refused_or_harmless(eager, damage):
    for name, array in archive_of(eager).arrays.items():
        archive = archive_of(eager)
        archive.arrays[name] = damage(array).copy()
        assert_refused_or_usable(archive)


def test_an_unknown_attribute_is_refused_on_loading(eager):
    archive = archive_of(eager)
    archive.description["tokenizer"]["multiword_classifier"]["templates"][0] = "colour"
    with pytest.raises(ModelError, match="colour"), reading("model"):
        Tokenizer.from_archive(archive)
