import sys

import pytest
import regex

from bilstm_parser.tokenizer.characters import TERMINAL, code_points, described
from bilstm_parser.tokenizer.fitting import fit_tokenizer


@pytest.mark.parametrize(
    ("note", "tokens"),
    [("[4]", "[ 4 ]"), (" [4][12]", "[ 4 ] [ 12 ]"), ("[who?]", "[ who ? ]"), ("¹²", "¹²")],
)
def test_a_footnote_mark_stays_with_its_sentence(english, cut, note, tokens):
    found = cut(english, f"The dog sleeps.{note} The cat sleeps.")
    assert found == f"The dog sleeps . {tokens} ¶ The cat sleeps ."


def test_emphasis_is_cut_off_although_the_treebank_joins_underscores(treebank_of, cut):
    tokenizer = fit_tokenizer(treebank_of(["a_ b _c d_e|."] * 20))
    assert cut(tokenizer, "a _c_ b") == "a _ c _ b"


@pytest.mark.parametrize("mark", "?!？。‼؟।")
def test_a_mark_that_the_treebank_lacks_ends_a_sentence(treebank_of, cut, mark):
    tokenizer = fit_tokenizer(treebank_of(["We walk|.", "It is far|."] * 20))
    assert cut(tokenizer, f"It is far{mark} We walk.") == f"It is far {mark} ¶ We walk ."
    assert cut(tokenizer, f"(It is far{mark}) We walk.") == f"( It is far {mark} ) ¶ We walk ."


def test_every_terminal_is_one_in_unicode():
    text = "".join(map(chr, range(sys.maxunicode // 17)))
    points = code_points(text)
    ours = {chr(point) for point in points[described(points).flags[points] & TERMINAL > 0]}
    assert len(ours) > 40 and ours <= set(regex.findall(r"\p{Sentence_Terminal}", text))


@pytest.mark.parametrize("marker", ["1.", "b.", "IV.", "2.3."])
def test_a_list_marker_is_no_sentence(english, marker):
    assert len(english.tokenize(f"{marker} The dog sleeps.").sentence_ends) == 1


def test_both_sides_of_a_sign_are_decided_together(treebank_of):
    lines = ["on 1/2/03|.", "say 11|/|22 or 4|/|5|.", "call 555-1234|.", "from 10|-|20|."]
    tokenizer = fit_tokenizer(treebank_of(lines * 3))
    numbers = "1", "22", "555", "1234"
    for text in (f"{a}{sign}{b}{sign}7" for a in numbers for b in numbers for sign in "/-"):
        assert len(tokenizer.tokenize(text).starts) in (1, 5)
    assert tokenizer.tokenize("555–1234").forms("555–1234") == ["555", "–", "1234"]


def test_full_and_half_width_are_read_alike(chinese, cut):
    assert cut(chinese, "我喜欢ＣＤ,对吧｡我学习CD，对吧。") == (
        "我 喜欢 ＣＤ , 对 吧 ｡ ¶ 我 学习 CD ， 对 吧 。"
    )


@pytest.mark.parametrize("apostrophe", "’ʼ´`′＇")
def test_any_apostrophe_makes_a_contraction(english, apostrophe):
    assert list(english.tokenize(f"It doesn{apostrophe}t.").multiword) == [1]
