import textwrap

import pytest

from bilstm_parser.tokenizer.lines import looks_wrapped

PROSE = (
    "The dog sleeps in the garden of Anna Lee, and the cat sleeps in the house of Tom Hall. "
    "We know that Anna and Tom like the dog, but Mary likes the cat and the old car. "
) * 3


@pytest.mark.parametrize("width", range(30, 110, 7))
def test_wrapping_changes_nothing(english, cut, width):
    assert cut(english, textwrap.fill(PROSE, width)) == cut(english, PROSE)


def test_a_long_address_does_not_make_other_lines_look_short(english, cut):
    text = PROSE.replace("the old car", f"http://example.org/{'a' * 90}")
    assert cut(english, textwrap.fill(text, 50, break_long_words=False)) == cut(english, text)


@pytest.mark.parametrize("end", ["\n", "\r\n", " \n  "])
def test_a_line_that_ends_early_ends_a_sentence(english, cut, end):
    text = "The new garden{}The dog sleeps in the garden of the house."
    assert "¶" not in cut(english, text.format(" "))
    assert cut(english, text.format(end)).startswith("The new garden ¶ The dog")


@pytest.mark.parametrize("markers", ["- - -", "• • •", "1. 2. 3.", "a) b) c)"])
def test_each_item_of_a_list_is_a_sentence(english, markers):
    items = "".join(f"\n{marker} the dog" for marker in markers.split())
    text = f"We need these things for the garden:{items}"
    tokens = english.tokenize(text)
    assert [text[start - 1] for start in tokens.starts[tokens.sentence_ends[:-1]]] == ["\n"] * 3


@pytest.mark.parametrize("hyphen", "-\u2010\xad")
def test_a_word_hyphenated_at_a_line_end_is_one_token(english, cut, hyphen):
    assert cut(english, f"The gar{hyphen}\r\nden is big.") == f"The gar{hyphen}~den is big ."
    assert cut(english, f"It do{hyphen}\nesn't.") == f"It do{hyphen}~esn't=do{hyphen} es+n't ."


def test_a_hyphen_between_two_words_is_not_hyphenation(english, cut):
    assert "~" not in cut(english, "The dog-\nhouse is big.")


@pytest.mark.parametrize("place", range(1, 12))
def test_chinese_lines_may_break_anywhere(chinese, cut, place):
    sentence = "我们喜欢电影，对吧。"
    text = sentence * 4
    broken = f"{text[: 15 + place]}\n{text[15 + place :]}"
    assert cut(chinese, broken).replace("~", "") == cut(chinese, text)
    assert cut(chinese, text).count("我们 喜欢 电影 ， 对 吧 。") == 4


def test_a_short_chinese_line_does_not_cut_a_known_word(chinese, cut):
    assert cut(chinese, "我们喜\n欢电影，对吧。") == "我们 喜~欢 电影 ， 对 吧 。"


def test_wrapped_text_is_told_from_other_layouts():
    assert looks_wrapped(textwrap.fill(PROSE, 60))
    assert looks_wrapped("\r\n\r\n".join([textwrap.fill(PROSE, 72).replace("\n", "\r\n")] * 3))
    assert not looks_wrapped(PROSE.replace(". ", ".\n"))
    assert not looks_wrapped(f"{PROSE}\n" * 5)
    assert not looks_wrapped("milk\neggs\nbread\nsoap\ntea\n")
    assert not looks_wrapped("")
