import sys
import unicodedata

import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from bilstm_parser.tokenizer.clusters import MOST_CLUSTER_CHARACTERS, Clusters

TRICKY = (
    "aá.,\u0301\u200d\u200c\u200b\ufe0f👩🚀🏽🇩🇪‼क\u094d\u093cष\u093fกำ가각\u1100\u1161\u11a8\u0600ｶﾞ"
)


def clusters_of(text):
    clusters = Clusters(text)
    return [text[start:end] for start, end in zip(clusters.starts, clusters.ends, strict=True)]


def assert_no_cluster_is_cut(text):
    allowed = {match.start() for match in regex.finditer(r"\X", text)}
    assert not [text[at - 2 : at + 1] for at in set(Clusters(text).starts.tolist()) - allowed]


def whole_hash(text):
    clusters = Clusters(text)
    return clusters.hashes(np.array([0]), np.array([clusters.size]))[0]


@given(st.text(TRICKY, max_size=30))
def test_no_grapheme_cluster_is_cut(text):
    assert_no_cluster_is_cut(text)


def test_every_character_that_unicode_joins_is_joined():
    everything = "".join(map(chr, [*range(0x20000), *range(0xE0000, 0xE1000)]))
    for kind, example in (
        (r"[\p{GCB=Extend}\p{GCB=SpacingMark}]", "a{}"),
        (r"\p{GCB=Prepend}", "{}a"),
        (r"\p{InCB=Linker}", "क{}क"),
        (r"\p{Extended_Pictographic}", "👩\u200d{}"),
        (r"[\p{GCB=L}\p{GCB=V}\p{GCB=T}]", "\u1100{0}{0}\u11a8"),
    ):
        assert_no_cluster_is_cut("".join(map(example.format, regex.findall(kind, everything))))


@pytest.mark.parametrize(
    "expected",
    [["🇩🇪", "🇫🇷", "🇮"], ["ன்", "."], ["ന്\u200d", ","], ["\u200fa", "b\xad", "c"], ["န်", "မာ"]],
)
def test_clusters_are_no_longer_than_need_be(expected):
    assert clusters_of("".join(expected)) == expected


def test_every_kind_of_white_space_only_separates():
    for space in filter(str.isspace, map(chr, range(sys.maxunicode // 17))):
        assert Clusters(f"{space}ab{space}{space}c{space}").spaced.tolist() == [True, False, True]


def test_an_endless_cluster_is_cut():
    assert max(map(len, clusters_of("a" + "\u0301" * 5_000))) == MOST_CLUSTER_CHARACTERS


def test_hashes_ignore_case_typography_and_composition():
    for text in ("Tiếng", "한국어", "DON’T", "—", "so\xadft"):
        plain = text.lower().replace("’", "'").replace("—", "--").replace("\xad", "")
        assert whole_hash(text) == whole_hash(unicodedata.normalize("NFD", plain))
    assert whole_hash("ab") != whole_hash("ba")


def test_hashes_see_through_ligatures_and_widths():
    for text, plain in (("oﬃce ﬁle", "office file"), ("ＮＨＫ１", "nhk1"), ("ｶﾞｽ", "ガス")):
        assert whole_hash(text) == whole_hash(plain)
