"""LEMMA and FEATS are made to fit the tree, as UD's validator judges it."""

import pytest

from bilstm_parser.arrays import Layout
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import DEPREL, FEATS, LEMMA, UPOS
from bilstm_parser.ud.morphology import RuledTrees
from bilstm_parser.ud.rulebook import Rulebook
from bilstm_parser.ud.rules import RULES, label_kind, tag_kind

from support import sentence_of
from validator import validator_errors

KNOWN = ["ExtPos=ADV", "Typo=Yes"]


def two_words_before_a_verb(labels, tags, feats):
    second_head = 1 if labels[1] in ("fixed", "goeswith") else 3
    sentence = sentence_of([3, second_head, 0], [*labels, "root"])
    sentence.set_column(UPOS, [*tags, "VERB"])
    sentence.set_column(LEMMA, ["one", "two", "three"])
    sentence.set_column(FEATS, [*feats, "Tense=Past"])
    return sentence


def fit(sentence, known=KNOWN, rules=tuple(RULES)):
    columns = Document.of([sentence_of([0]), sentence])
    kinds = columns.read(DEPREL).numbers(label_kind), columns.read(UPOS).numbers(tag_kind)
    trees = RuledTrees(Rulebook(rules), Layout(columns.lengths), columns.heads(), *kinds)
    values, places = columns.read(FEATS)
    trees.fit_feats(columns, [*values, *known], places)
    trees.fit_lemmas(columns)
    sentence.words = columns.sentences()[1].words


@pytest.mark.parametrize(
    ("labels", "tags", "feats", "fitted"),
    [
        ("advmod fixed", "ADP NOUN", "Case=Nom|Foreign=Yes _", "Case=Nom|ExtPos=ADV|Foreign=Yes _"),
        ("advmod fixed", "ADP NOUN", "ExtPos=ADP _", "ExtPos=ADV _"),
        ("case fixed", "ADJ ADP", "_ ExtPos=PROPN", "ExtPos=ADP _"),
        ("advmod obj", "ADV NOUN", "ExtPos=ADP ExtPos=PROPN", "_ ExtPos=PROPN"),
        ("punct obj", "PUNCT NOUN", "ExtPos=CCONJ _", "_ _"),
        ("obj fixed", "NOUN NOUN", "ExtPos=PROPN _", "_ _"),
        ("obj goeswith", "NOUN X", "Voice=Act Number=Sing", "Typo=Yes|Voice=Act _"),
        ("nummod obj", "NUM NOUN", "NumType=Card|Number=Sing _", "Number=Sing|NumType=Card _"),
    ],
)
def test_features_that_fail_the_validator_are_mended(labels, tags, feats, fitted):
    sentence = two_words_before_a_verb(labels.split(), tags.split(), feats.split())
    assert validator_errors(sentence)
    fit(sentence)
    assert sentence.column(FEATS) == [*fitted.split(), "Tense=Past"]
    assert not validator_errors(sentence)


def test_features_of_another_scheme_keep_their_order():
    sentence = two_words_before_a_verb(["nsubj", "obj"], ["NOUN", "NOUN"], ["sg|nom", "x=2|x=1"])
    fit(sentence)
    assert sentence.column(FEATS)[:2] == ["sg|nom", "x=2|x=1"]


def test_a_treebank_gets_no_feature_or_convention_that_it_lacks():
    expression = two_words_before_a_verb(["advmod", "fixed"], ["ADP", "NOUN"], ["_", "_"])
    split = two_words_before_a_verb(["obj", "goeswith"], ["NOUN", "NOUN"], ["_", "Number=Sing"])
    before = expression.to_conllu(), split.to_conllu()
    fit(expression, known=[])
    fit(split, rules=("goeswith-tag",))
    assert (expression.to_conllu(), split.to_conllu()) == before
