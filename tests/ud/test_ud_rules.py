"""The rules against UD's own validator, and the rules that treebanks take on."""

from collections import Counter

import numpy as np
import pytest

from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import DEPREL, UPOS
from bilstm_parser.errors import ModelError
from bilstm_parser.io.storage import Archive, reading
from bilstm_parser.ud.rulebook import Rulebook, count_breaches
from bilstm_parser.ud.rules import LABELS, RULES, TAGS

from support import TRAIN, random_tree, read, sentence_of, shared
from validator import validator_errors

UD_LABELS = [label for label in LABELS[1:] if label != "root"] + ["nsubj:pass", "obl:tmod"]
UD_TAGS = TAGS[1:]
VALIDATOR_TESTS = {
    "one-subject": "too-many-subjects",
    "one-object": "too-many-objects",
    "punct-label": "upos-rel-punct",
    "punct-projective": "punct-nonproj",
    "fixed-head-tag": "rel-upos-fixed",
    "goeswith-tag": "goeswith-upos",
    "goeswith-adjacent": "goeswith-gap",
    "obl-in-clause": "obl-should-be-nmod",
}
STRICTER_AROUND_GOESWITH = {"rel-upos-advmod", "leaf-goeswith", "goeswith-gap"}
COUNTED_OTHERWISE = {"too-many-subjects", "too-many-objects", "punct-nonproj", "rel-upos-fixed"}
SHARED_LEAF_TESTS = {"mark": "mark-case", "case": "mark-case", "aux": "aux-cop", "cop": "aux-cop"}


def validator_test_of(rule):
    label, _, demand = rule.partition("-")
    if rule in VALIDATOR_TESTS:
        return VALIDATOR_TESTS[rule]
    if demand.endswith("tag"):
        return f"rel-upos-{label}"
    if demand == "direction":
        return f"right-to-left-{label}"
    return f"leaf-{SHARED_LEAF_TESTS.get(label, label)}"


def tagged_sentence(heads, labels, tags):
    labels = [label if head else "root" for head, label in zip(heads, labels, strict=True)]
    sentence = sentence_of(heads, labels)
    sentence.set_column(UPOS, tags)
    return sentence


def broken_rules(sentence):
    counts = count_breaches(Document.of([sentence]))
    return {name: breaches for name, (breaches, _) in counts.items() if breaches}


def assert_agreement(sentence):
    """Returns the broken rules."""
    broken, expected, errors = broken_rules(sentence), Counter(), Counter()
    for rule, count in broken.items():
        expected[validator_test_of(rule)] += count
    for error, count in validator_errors(sentence).items():
        errors[error.replace("-causes", "").replace("-is", "")] += count
    for test in expected.keys() | errors.keys():
        if test in STRICTER_AROUND_GOESWITH and "goeswith" in sentence.column(DEPREL):
            assert bool(expected[test]) >= bool(errors[test]), (test, sentence.to_conllu())
        elif test in COUNTED_OTHERWISE:
            assert bool(expected[test]) == bool(errors[test]), (test, sentence.to_conllu())
        else:
            assert expected[test] == errors[test], (test, sentence.to_conllu())
    return set(broken)


def test_each_label_with_each_tag_is_judged_as_the_validator_does():
    for label in UD_LABELS:
        heads, labels = [0] + [1] * len(UD_TAGS), [label] * (1 + len(UD_TAGS))
        assert_agreement(tagged_sentence(heads, labels, ["VERB", *UD_TAGS]))
    for tag in UD_TAGS:
        assert_agreement(tagged_sentence([0, 1], ["", "fixed"], [tag, "ADP"]))
        assert_agreement(tagged_sentence([0, 1], ["", "fixed"], ["ADP", tag]))
        assert_agreement(tagged_sentence([0, 1, 2], ["", "obj", "obl"], ["VERB", tag, "X"]))


def test_each_label_under_each_other_is_judged_as_the_validator_does():
    heads, tags = [0, 1] + [2] * len(UD_LABELS), ["X"] * (2 + len(UD_LABELS))
    for label in UD_LABELS:
        assert_agreement(tagged_sentence(heads, ["", label, *UD_LABELS], tags))
        assert_agreement(tagged_sentence([0, 1, 2], ["", label, "obl"], ["X", "NOUN", "X"]))
        beside = ["", "obj", "obl", label]
        assert_agreement(tagged_sentence([0, 1, 2, 2], beside, ["X", "NOUN", "X", "X"]))


def test_random_sentences_break_every_rule_and_the_validator_agrees():
    random, seen = np.random.default_rng(0), set()
    favoured = ["fixed", "nsubj", "csubj", "obj", "obl", "cop", "advmod", "goeswith"]
    for _ in range(150):
        length = int(random.integers(3, 16))
        labels = random.choice(UD_LABELS + 3 * favoured, length).tolist()
        tags = random.choice([*UD_TAGS, "NOUN", "PROPN"], length).tolist()
        seen |= assert_agreement(tagged_sentence(random_tree(random, length), labels, tags))
    common = {name for name in RULES if "expression" not in name and "rare" not in name}
    assert common <= seen


def test_punctuation_is_projective_exactly_where_the_validator_says():
    random, verdicts = np.random.default_rng(1), []
    for _ in range(300):
        heads = random_tree(random, 7)
        mark = random.choice([word for word in range(1, 8) if word not in heads])
        labels = ["punct" if word == mark else "dep" for word in range(1, 8)]
        tags = ["PUNCT" if word == mark else "X" for word in range(1, 8)]
        verdicts.append(bool(assert_agreement(tagged_sentence(heads, labels, tags))))
    assert 50 < sum(verdicts) < 250


def test_an_expression_has_a_rule_of_its_own():
    of_course = tagged_sentence([3, 1, 0], ["advmod", "fixed", ""], ["ADP", "NOUN", "VERB"])
    assert assert_agreement(of_course) == {"advmod-expression-tag"}


def test_what_is_blank_breaks_no_rule():
    sentence = sentence_of([0, "_", "_", 1, 4], ["root", "obj", "obj", "det", "_"])
    assert broken_rules(sentence) == {}


def objects(slips, total):
    good, bad = sentence_of([0, 1]), sentence_of([0, 1, 1])
    return Document.of([bad] * slips + [good] * (total - 2 * slips))


def test_a_rule_survives_slips_but_not_a_convention():
    assert "one-object" in Rulebook.learn(objects(2, 100)).names
    assert "one-object" not in Rulebook.learn(objects(3, 100)).names


def test_fine_tuning_needs_evidence_to_take_on_a_rule_and_drops_a_broken_one():
    lacking, holding = Rulebook(()), Rulebook(("one-object",))
    assert Rulebook.learn(objects(0, 10), lacking).names == ()
    assert "one-object" in Rulebook.learn(objects(0, 50), lacking).names
    assert Rulebook.learn(objects(0, 10), holding).names == ("one-object",)
    assert Rulebook.learn(objects(2, 10), holding).names == ("one-object",)
    assert Rulebook.learn(objects(3, 10), holding).names == ()


def test_trees_with_function_words_as_heads_keep_their_ways():
    # "She has left for town .", in which "left" hangs on "has", and "town" on "for".
    heads, labels = [2, 0, 2, 3, 4, 2], ["nsubj", "", "aux", "case", "obj", "punct"]
    sentence = tagged_sentence(heads, labels, ["PRON", "AUX", "VERB", "ADP", "NOUN", "PUNCT"])
    lacking = RULES.keys() - Rulebook.learn(Document.of([sentence])).names
    assert lacking == {"aux-tag", "aux-leaf", "case-leaf"}


def test_labels_and_tags_that_ud_lacks_break_no_rule():
    # UD 1's mwe is too rare for a model to refuse the rule that case has no such children.
    labels = ["det", "case", "mwe", "", "dobj", "dobj", "punct"]
    tags = ["DT", "ADP", "ADP", "VERB", "NOUN", "NOUN", "."]
    assert broken_rules(tagged_sentence([4, 4, 2, 0, 4, 4, 4], labels, tags)) == {}


def test_the_sample_takes_on_every_rule():
    assert set(Rulebook.learn(Document.of(read(TRAIN))).names) == RULES.keys()


@pytest.mark.parametrize(
    ("treebank", "taken", "left"),
    [
        ("en-2.16", {"obl-in-clause", "advmod-tag", "det-leaf"}, {"advmod-expression-tag"}),
        ("ko-2.10", {"one-object", "punct-tag"}, {"one-subject", "det-tag", "appos-direction"}),
        ("zh-1.4", {"one-subject"}, {"cop-tag", "case-tag", "det-leaf", "appos-direction"}),
    ],
)
def test_real_treebanks_take_on_their_own_rules(treebank, taken, left):
    names = Rulebook.learn(Document.of(read(shared("treebanks", treebank, "dev.conllu")))).names
    assert taken <= set(names)
    assert not left & set(names)


@pytest.mark.parametrize("names", [["one-verb"], "one-object", [1], None])
def test_unknown_stored_rules_are_refused(names):
    with pytest.raises(ModelError, match="UD rules"), reading("model"):
        Rulebook.from_archive(Archive({"rules": names}, {}))
