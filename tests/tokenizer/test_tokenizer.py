import unicodedata
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bilstm_parser import limits
from bilstm_parser.tokenizer.fitting import fit_tokenizer

PARTS = [
    *"abAB12.,?-/:@'’\" \n\u00a0ก가\u0301\u200d\u200b🇩…\ud800",
    "do",
    "'s",
    "n't",
    "http://",
    ". A",
    *"_#²？中ｶﬁ`\xad–",
    "a-\nb",
    ".[1]",
    "\n1. ",
]
TEXTS = st.lists(st.sampled_from(PARTS) | st.characters(), max_size=60).map("".join)


def sentences_of(tokenizer, text, *arguments):
    """Each token as its words, or else as its form."""
    tokens = tokenizer.tokenize(text, *arguments)
    forms = [tokens.multiword.get(place, form) for place, form in enumerate(tokens.forms(text))]
    return [forms[start:end] for start, end in pairwise([0, *tokens.sentence_ends])]


@given(TEXTS)
def test_tokens_cover_all_but_white_space(english, eager, text):
    for tokenizer in (english, eager):
        tokens = tokenizer.tokenize(text)
        forms = [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]
        assert all(form and form == form.strip() for form in forms)
        assert "".join("".join(forms).split()) == "".join(text.split())
        assert (tokens.ends[:-1] <= tokens.starts[1:]).all()
        ends = [0, *tokens.sentence_ends]
        assert ends == sorted(set(ends)) and ends[-1] == len(forms)
        assert all(len(words) > 1 and all(words) for words in tokens.multiword.values())


@given(st.lists(TEXTS, max_size=5), st.booleans())
def test_paragraphs_do_not_affect_each_other(english, eager, paragraphs, split):
    starts = np.cumsum([len(paragraph) for paragraph in paragraphs], dtype=int)
    for tokenizer in (english, eager):
        alone = [sentences_of(tokenizer, paragraph, (), split) for paragraph in paragraphs]
        together = sentences_of(tokenizer, "".join(paragraphs), starts, split)
        assert together == [sentence for sentences in alone for sentence in sentences]
        assert split or all(len(sentences) <= 1 for sentences in alone)


def test_english(english):
    assert sentences_of(english, "The dog DOESN’T\r\nbark.\u2003Do you—ever?") == [
        ["The", "dog", ("DOES", "N’T"), "bark", "."],
        ["Do", "you", "—", "ever", "?"],
    ]


def test_signs_that_the_treebank_lacks_stand_alone(english):
    assert sentences_of(english, "Good👩‍🚀👍🏽→dog") == [["Good", "👩‍🚀", "👍🏽", "→", "dog"]]


def test_words_with_spaces_survive_line_wrapping_and_decomposition(treebank_of):
    lines = ["học~sinh đi học|.", "tôi là học~sinh|.", "tôi đi|."]
    tokenizer = fit_tokenizer(treebank_of(lines * 20))
    for form in ("NFC", "NFD"):
        text, word = (unicodedata.normalize(form, x) for x in ("học\r\n sinh đi học.", "học sinh"))
        (found,) = sentences_of(tokenizer, text)
        assert found[0] == word and len(found) == 4


@pytest.mark.parametrize(
    "unit", ["a", "a\u0301", "word ", "don't ", "?", "x" * 900 + " ", "a@", "a.a"]
)
def test_any_text_is_cut_to_the_limits(english, unit):
    text = unit * (250_000 // len(unit) if len(unit) > 2 else 20_000)
    tokens = english.tokenize(text)
    assert (tokens.ends - tokens.starts).max() <= limits.TOKEN_CHARACTERS
    assert not any(text[start] == "\u0301" for start in tokens.starts)
    for start, end in pairwise([0, *tokens.sentence_ends]):
        words = sum(len(tokens.multiword.get(token, "1")) for token in range(start, end))
        assert words <= limits.RAW_SENTENCE_WORDS
        assert tokens.ends[end - 1] - tokens.starts[start] <= limits.SENTENCE_CHARACTERS


def test_a_long_sentence_is_cut_at_its_likeliest_boundary(english):
    text = "the big dog " * 60 + "The big dog " + "the big dog " * 60
    assert english.tokenize(text[360:1_080]).sentence_ends.tolist() == [180]
    assert english.tokenize(text).sentence_ends.tolist() == [180, 363]
    assert english.tokenize(text, split_sentences=False).sentence_ends.tolist() == [363]


def test_an_endless_paragraph_is_cut_between_sentences(english):
    text = ("The dog sleeps in the house. " * 600)[:16_384]
    cut = english.likeliest_cut(text)
    assert text[cut - 2 : cut + 3] == ". The" and cut > 12_000


@pytest.mark.parametrize(
    "unit", [" ", "a", "a\u0301", "http://example.org/" + "a.B?" * 1_500 + " "]
)
def test_an_endless_paragraph_is_cut_where_it_does_no_harm(english, unit):
    text = (unit * 16_384)[:16_384]
    cut = english.likeliest_cut(text)
    assert cut > 0 and cut % len(unit) == 0
