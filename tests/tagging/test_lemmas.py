"""Edit rules, the lexicon and the choice of a lemma."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bilstm_parser.document.corpus import Corpus
from bilstm_parser.tagging.edits import Edit
from bilstm_parser.tagging.inflections import Inflection
from bilstm_parser.tagging.lemma_lexicon import LemmaLexicon
from bilstm_parser.tagging.lemmatizer import Lemmatizer

from lemma_data import (
    AUX,
    BASE,
    DET,
    NAME,
    NOUN,
    PAST,
    PLURAL,
    REGULAR,
    corpus_of,
    learned,
    lemmas_in,
    sentence_with,
    stored,
)

NAMES = ("PROPN", "_", "Number=Plur")
MISSPELT = ("DET", "_", "Typo=Yes")
WORDS = [
    *REGULAR,
    ("baked", "bake", PAST),
    ("COWS", "cow", PLURAL),
    ("saw", "see", PAST),
    ("saw", "saw", NOUN),
    ("went", "go", PAST),
    ("by-law", "by-law", NOUN),
    ("Anna", "Anna", NAME),
    ("NATOs", "NATO", NAMES),
    ("CDS", "CD", NAMES),
    ("'re", "be", AUX),
    ("teh", "the", MISSPELT),
    ("any", "and", ("CCONJ", "_", "_")),
    *[("any", "any", DET)] * 12,
]


LEMMATIZER = learned(WORDS)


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
        ("lif\u00adted", PAST, "lift"),
        ("ｗｅｎｔ", PAST, "go"),
        ("ﬂowed", PAST, "flow"),
        ("´re", AUX, "be"),
        ("govern- ments", PLURAL, "government"),
        ("by- law", NOUN, "by-law"),
        ("1- 2", NOUN, "1- 2"),
        ("O’Neil", NAME, "O'Neil"),
        ("\u00ad", NOUN, "\u00ad"),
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


def test_the_users_lexicon_is_stored_with_the_model():
    lexicon = LEMMATIZER.lexicon.overruled_by([Inflection("went", "wend")])
    assert Lemmatizer(LemmaLexicon.from_archive(stored(lexicon))).lemma("went", PAST) == "wend"


def test_an_irregular_edit_stays_with_its_word():
    lemmatizer = learned([*REGULAR, *[("took", "take", PAST), ("stood", "stand", PAST)] * 3])
    assert [lemmatizer.lemma(form, PAST) for form in ("took", "book")] == ["take", "book"]
    assert lemmatizer.lemma("flood", PAST) == "flood"


def test_a_prefix_goes_whatever_the_ending():
    negative = "VERB", "_", "Polarity=Neg"
    lemmatizer = learned([*REGULAR, *((f"ne{w}ed", w, negative) for w in ("pull", "push", "kick"))])
    assert lemmatizer.lemma("nehurried", negative) == "hurry"


@pytest.mark.parametrize(
    ("pairs", "form", "lemma"),
    [
        ("ёлка елка, лёд лед, мёд мед", "орёл", "орел"),
        ("ёлка ёлка, лёд лёд, мёд мёд", "орёл", "орёл"),
        ("kota-kota kota, batu-batu batu, mata-mata mata", "buku-buku", "buku"),
        ("tam-tam tam-tam, yo-yo yo-yo, so-so so-so", "bon-bon", "bon-bon"),
        ("м’яч м’яч, б’ю б’ю, сім’я сім’я", "п’ять", "п’ять"),
        ("Van'da Van, Muş'u Muş, Ordu'nun Ordu", "Ankara’dan", "Ankara"),
        ("EU:n EU, YK:ta YK, USA:ssa USA", "955:ltä", "955"),
        ("EU:n EU, YK:ta YK, USA:ssa USA", "12:30", "12:30"),
        ("Van'da Van, Muş'u Muş, Ordu'nun Ordu, o'clock o'clock", "ma'am", "ma'am"),
        ("İp ip, İş iş, İz iz, Ev ev, Su su", "Irmak", "ırmak"),
        ("İp ip, İş iş, İz iz, Ev ev, Su su", "İnsan", "insan"),
        ("Ice ice, Ink ink, Inn inn, Egg egg, Sun sun", "Iron", "iron"),
    ],
)
def test_new_words_follow_the_habits_of_the_treebank(pairs, form, lemma):
    words = [(*pair.split(), NOUN) for pair in pairs.split(", ")]
    assert learned([*REGULAR, *words]).lemma(form, NOUN) == lemma


def test_the_tree_decides_what_form_and_tags_cannot():
    def clause(lemma, *words):
        return sentence_with([("'d", lemma, AUX), *words], ["aux"] * len(words))

    done, do, have = (
        ("done", "do", PAST),
        ("do", "do", ("VERB", "_", "VerbForm=Inf")),
        ("have", "have", ("AUX", "_", "VerbForm=Inf")),
    )
    lemmatizer = learned(Corpus.of([clause("have", done)] * 3 + [clause("would", do)] * 4))
    seen = "seen", "_", ("VERB", "_", "Tense=Past|Voice=Act")
    assert lemmas_in(lemmatizer, clause("_", seen))[0] == "have"
    assert lemmas_in(lemmatizer, clause("_", have, seen))[0] == "would"
    overruled = Lemmatizer(lemmatizer.lexicon.overruled_by([Inflection("'d", "did")]))
    assert lemmas_in(overruled, clause("_", seen))[0] == "did"


def test_compounds_and_particles_get_the_sign_of_the_treebank():
    firsts = "water", "winter", "garden", "silver", "paper"
    lasts = "bottle", "house", "flower", "light"
    nouns = [(f"{a}{b}s", f"{a}_{b}", PLURAL) for a in firsts for b in lasts]
    nouns += [(f"{a}-mill", f"{a}_mill", NOUN) for a in firsts] + [("summer", "summer", NOUN)]

    def with_particle(particle, form, lemma):
        return sentence_with([(particle, particle, DET), (form, lemma, PAST)], ["compound:prt"])

    sentences = [sentence_with([word]) for word in (*REGULAR, *nouns)]
    lemmatizer = learned(Corpus.of(sentences + [with_particle("up", "called", "up_call")] * 5))
    assert lemmatizer.lemma("summerhouses", PLURAL) == "summer_house"
    assert lemmatizer.lemma("paper-bag", NOUN) == "paper_bag"
    assert lemmatizer.lemma("elephants", PLURAL) == "elephant"
    assert lemmatizer.lemma("called", PAST) == "call"
    assert lemmas_in(lemmatizer, with_particle("out", "jumped", "_")) == ["out", "out_jump"]
