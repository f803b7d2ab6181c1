"""Edit rules, the lexicon and the choice of a lemma."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import FEATS, LEMMA, UPOS
from bilstm_parser.tagging.edits import Edit
from bilstm_parser.tagging.inflections import Inflection
from bilstm_parser.tagging.lemma_lexicon import LemmaLexicon
from bilstm_parser.tagging.lemmatizer import Lemmatizer

from support import sentence_of

PAST, BASE = ("VERB", "_", "Tense=Past"), ("VERB", "_", "_")
PLURAL, NOUN = ("NOUN", "_", "Number=Plur"), ("NOUN", "_", "_")
DET, NAME, AUX = ("DET", "_", "_"), ("PROPN", "_", "_"), ("AUX", "_", "_")
NAMES = ("PROPN", "_", "Number=Plur")
MISSPELT = ("DET", "_", "Typo=Yes")
WORDS = [
    *((f"{stem}ed", stem, PAST) for stem in ("walk", "jump", "call", "open", "lift")),
    *((f"{stem}ied", f"{stem}y", PAST) for stem in ("tr", "cr", "carr", "marr", "hurr")),
    *((stem, stem, BASE) for stem in ("walk", "need", "see", "bake")),
    *((f"{stem}s", stem, PLURAL) for stem in ("cat", "dog", "hen")),
    ("baked", "bake", PAST),
    ("COWS", "cow", PLURAL),
    ("saw", "see", PAST),
    ("saw", "saw", NOUN),
    ("went", "go", PAST),
    ("Anna", "Anna", NAME),
    ("NATOs", "NATO", NAMES),
    ("CDS", "CD", NAMES),
    ("'re", "be", AUX),
    ("teh", "the", MISSPELT),
    ("any", "and", ("CCONJ", "_", "_")),
    *[("any", "any", DET)] * 12,
]


def sentence_with(words):
    sentence = sentence_of([0] + [1] * (len(words) - 1), forms=[form for form, _, _ in words])
    for row, (_, lemma, tags) in zip(sentence.words, words, strict=True):
        row[LEMMA], row[UPOS : FEATS + 1] = lemma, tags
    return sentence


def corpus_of(words):
    """Each word is a sentence."""
    return Corpus.of(sentence_with([word]) for word in words)


LEMMATIZER = Lemmatizer(LemmaLexicon.learn(corpus_of(WORDS)))


@given(st.text("abc+", min_size=1, max_size=8), st.text("abc+", min_size=1, max_size=8))
def test_an_edit_turns_its_word_into_its_lemma(word, lemma):
    edit = Edit.between(word, lemma)
    assert edit.apply(word) == lemma if set(word) & set(lemma) else edit is None


def test_an_edit_carries_over_to_stems_of_other_lengths():
    assert Edit.between("gemacht", "machen").apply("gearbeitet") == "arbeiteen"
    assert Edit.between("학교에서는", "학교+에서+는").apply("도서관에게도") == "도서관+에게+도"
    assert Edit.between("cats", "cat").apply("dog") is None


@pytest.mark.parametrize(
    ("form", "tags", "lemma"),
    [
        ("saw", PAST, "see"),
        ("saw", NOUN, "saw"),
        ("Went", PAST, "go"),
        ("talked", PAST, "talk"),
        ("worried", PAST, "worry"),
        ("feed", BASE, "feed"),
        ("WORKERS", PLURAL, "worker"),
        ("s", PLURAL, "s"),
        ("CATS", NAMES, "cat"),
        ("DVDS", NAMES, "DVD"),
        ("CAT", NAME, "CAT"),
        ("Þóra", NAME, "Þóra"),
        ("’re", AUX, "be"),
        ("teh", MISSPELT, "the"),
        ("teh", DET, "teh"),
        ("any", ("CCONJ", "_", "_"), "any"),
        ("zorbs", ("NEW", "_", "_"), "zorbs"),
    ],
)
def test_lemmas(form, tags, lemma):
    assert LEMMATIZER.lemma(form, tags) == lemma


@given(st.text(min_size=1).filter(lambda form: form == form.strip()), st.sampled_from(WORDS))
def test_a_lemma_is_never_empty(form, word):
    assert LEMMATIZER.lemma(form, word[2]).strip()


def test_data_without_lemmas_gives_no_lexicon_and_harms_none():
    bare = corpus_of([("went", "_", PAST)])
    assert LemmaLexicon.learn(bare) is None
    assert Lemmatizer(LemmaLexicon.learn(bare, LEMMATIZER.lexicon)).lemma("went", PAST) == "go"


@pytest.mark.parametrize(
    ("form", "tags", "lemma"),
    [
        ("went", PAST, "wend"),
        ("Went", NOUN, "wend"),
        ("axes", PLURAL, "axis"),
        ("AXES", BASE, "axe"),
        ("axes", NAME, "axis"),
        ("saw", PAST, "behold"),
        ("saw", NOUN, "saw"),
        ("aids", PLURAL, "aid"),
        ("cats", PLURAL, "cat"),
    ],
)
def test_the_users_lexicon_overrules(form, tags, lemma):
    rows = ["went wend", "axes axis NOUN", "axes axe VERB", "saw behold VERB", "AIDS AIDS", "cats"]
    lexicon = LEMMATIZER.lexicon.overruled_by([Inflection(*row.split()) for row in rows])
    assert Lemmatizer(lexicon).lemma(form, tags) == lemma
