"""What text, lexicons, related treebanks and an earlier model add to a treebank's lemmas."""

from collections import Counter

import pytest

from bilstm_parser.document.corpus import Corpus
from bilstm_parser.tagging.inflections import Inflection

from lemma_data import (
    ADJECTIVE,
    BASE,
    DET,
    NAME,
    NOUN,
    PAST,
    PLURAL,
    REGULAR,
    corpus_of,
    learned,
    sentence_with,
)

WORDS = [*REGULAR, ("baked", "bake", PAST), ("moved", "move", PAST), ("the", "the", DET)]
AGREEING = [Inflection(form, lemma, tags[0]) for form, lemma, tags in WORDS]


def test_text_shows_which_lemma_is_a_word():
    assert learned(WORDS).lemma("gaped", PAST) == "gap"
    assert learned(WORDS, words=Counter(gape=2, gaped=9)).lemma("gaped", PAST) == "gape"
    assert (
        learned(WORDS, silver=corpus_of([("gape", "x", BASE)] * 2)).lemma("gaped", PAST) == "gape"
    )


def test_text_shows_which_lemma_keeps_its_capital():
    kept, lowered = ["Irish", "Danish", "Greek"], ["Old", "New", "Big", "Small"]
    words = [(w, w, ADJECTIVE) for w in kept] + [(w, w.lower(), ADJECTIVE) for w in lowered]
    text = Counter([*kept, "Maltese", "Murky", *map(str.lower, [*lowered, "Murky"])] * 2)
    lemmatizer = learned(words, words=text)
    assert [lemmatizer.lemma(w, ADJECTIVE) for w in ("Maltese", "Murky")] == ["Maltese", "murky"]


def test_a_lexicon_gives_irregular_forms_and_the_treebank_wins():
    rows = ["slew slay VERB", "oxen ox NOUN", "hens henny NOUN", "fly fly VERB", "flew fly"]
    lemmatizer = learned(WORDS, inflections=AGREEING + [Inflection(*row.split()) for row in rows])
    cases = [("Slew", PAST), ("oxen", PLURAL), ("hens", PLURAL), ("flew", PAST), ("blew", PAST)]
    assert [lemmatizer.lemma(*case).lower() for case in cases] == [
        "slay",
        "ox",
        "hen",
        "fly",
        "blew",
    ]


def test_among_the_lemmas_of_a_lexicon_tags_and_text_choose():
    rows = ["bit bit", "bit bite", "frolicked frolick", "frolicked frolic"]
    inflections = AGREEING + [Inflection(*row.split(), "VERB") for row in rows]
    lemmatizer = learned(WORDS, inflections=inflections, words=Counter(frolic=2, bite=2, bit=9))
    cases = [("bit", PAST), ("bit", BASE), ("frolicked", PAST)]
    assert [lemmatizer.lemma(*case) for case in cases] == ["bite", "bit", "frolic"]


def test_a_lexicon_with_other_citation_forms_is_respelled():
    rows = [*AGREEING, Inflection("slew", "slay", "VERB")]
    infinitives = [row._replace(lemma=row.lemma + "mak") for row in rows if row.upos == "VERB"]
    assert learned(WORDS, inflections=infinitives).lemma("slew", PAST) == "slay"


@pytest.mark.parametrize(
    ("theirs", "case", "lemma"),
    [
        ([*WORDS, ("oxen", "ox", PLURAL)], ("oxen", PLURAL), "ox"),
        ([*WORDS, ("oxen", "OX", PLURAL)], ("oxen", PLURAL), "ox"),
        ([*WORDS, ("rocks", "rock-1", PLURAL)], ("rocks", PLURAL), "rock"),
        ([(w, w, PLURAL) for w in ("cats", "dogs", "hens", "rocks")], ("rocks", PLURAL), "rock"),
        ([*WORDS[:-1], ("the", "a", DET), ("those", "a", DET)], ("those", DET), "those"),
    ],
)
def test_a_related_treebank_counts_only_where_it_agrees(theirs, case, lemma):
    data = Corpus.of(sentence_with([word, *WORDS[:2]]) for word in theirs)
    assert learned(WORDS * 2, related=data).lemma(*case) == lemma


def test_a_treebank_of_another_language_adds_nothing():
    dutch = [(f"{stem}en", stem, PLURAL) for stem in ("boek", "stoel", "hond", "deur")]
    data = Corpus.of([sentence_with([word, ("de", "de", DET)]) for word in dutch])
    assert learned(WORDS * 2, related=data).lemma("boeken", PLURAL) == "boeken"


def test_new_data_wins_and_the_rest_stays():
    old = [("The", "the", DET), ("the", "the", NOUN), ("went", "go", PAST), ("Ann", "Ann", NAME)]
    tuned = learned([("the", "a", DET), ("ran", "run", PAST)], learned(WORDS * 20 + old * 50))
    cases = [("the", DET), ("The", DET), ("the", NOUN), ("ran", PAST), ("went", PAST)]
    assert [tuned.lemma(*case) for case in cases] == ["a", "a", "a", "run", "go"]
    assert tuned.lemma("talked", PAST) == "talk"


def test_one_case_of_an_ambiguous_form_leaves_the_others():
    before = learned([*WORDS, ("lay", "lie", PAST), ("lay", "lay", BASE)])
    tuned = learned([("lay", "lee", ("VERB", "_", "Mood=Imp"))], before)
    cases = [("lay", ("VERB", "_", "Mood=Imp")), ("lay", PAST), ("lay", BASE)]
    assert [tuned.lemma(*case) for case in cases] == ["lee", "lie", "lay"]


def test_a_renamed_lemma_takes_all_its_forms_along():
    before = learned([*WORDS, ("found", "find", PAST), ("finds", "find", BASE)])
    tuned = learned([("walk", "stroll", BASE), ("found", "found", PAST)], before)
    cases = [("walked", PAST), ("walks", PLURAL), ("finds", BASE)]
    assert [tuned.lemma(*case) for case in cases] == ["stroll", "walk", "find"]
    assert learned([("walk", "walk", BASE)], tuned).lemma("walk", BASE) == "walk"


def test_another_language_is_forgotten_where_it_harms():
    stems = [a + b + c for a in "bdfgk" for b in "aiu" for c in "lmnr"]
    before = learned([(f"{stem}os", f"{stem}o", PLURAL) for stem in stems] + WORDS)
    tuned = learned(
        [(f"{stem}as", f"{stem}as", PLURAL) for stem in stems[:12]]
        + [(f"z{stem}os", f"z{stem}os", PLURAL) for stem in stems[:20]],
        before,
    )
    assert tuned.lemma("puros", PLURAL) == "puros" != before.lemma("puros", PLURAL)
    assert tuned.lemma("talked", PAST) == "talk"
