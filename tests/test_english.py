"""The packaged English model, on inputs that other tokenisers, lemmatisers and parsers fail."""

import json
from pathlib import Path

import pytest

import bilstm_parser

from support import SHARED, bparse, shared


def cases_in(path):
    return list(map(json.loads, path.read_text("utf-8").splitlines())) if path.exists() else []


# Our own cases were written by a language model, and are model-labelled.
RAW_CASES = [
    *cases_in(Path(__file__).with_name("english_cases.jsonl")),
    *cases_in(SHARED / "cases" / "raw-text.jsonl"),
]


@pytest.fixture(scope="module")
def english():
    return bilstm_parser.load("en")


def surface_forms(sentence):
    forms, covered = [], 0
    for token in sentence:
        is_range = isinstance(token["id"], tuple)
        if is_range or token["id"] > covered:
            forms.append(token["form"])
        covered = token["id"][2] if is_range else covered
    return forms


def lines_of(name):
    return [line.split() for line in shared("cases", name).read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", RAW_CASES, ids=lambda case: case["name"])
def test_the_cases_of_raw_text_hold(english, case):
    sentences = english.process(case["text"])
    forms = [form for sentence in sentences for form in surface_forms(sentence)]
    lemmas = {word["form"]: word["lemma"] for sentence in sentences for word in sentence}
    found = {
        "tokens": forms,
        "has_tokens": [form for form in case.get("has_tokens", ()) if form in forms],
        "sentences": len(sentences),
        "lemmas": {form: lemmas.get(form) for form in case.get("lemmas", ())},
    }
    assert case == {key: found.get(key, value) for key, value in case.items()}


def test_other_punctuation_is_punctuation_and_comes_back_as_typed(english):
    for forms in lines_of("other-punctuation.txt"):
        words = english.parse(forms)
        assert [word["form"] for word in words] == forms
        signs = [word for word in words if not word["form"].isalpha()]
        assert [(word["upos"], word["deprel"]) for word in signs] == [("PUNCT", "punct")] * 3


def test_no_word_has_two_subjects_or_two_objects(english):
    for sentence in english.parse(lines_of("two-subjects-or-objects.txt")):
        for roles in ({"nsubj", "csubj"}, {"obj"}):
            heads = [word["head"] for word in sentence if word["deprel"].split(":")[0] in roles]
            assert len(heads) == len(set(heads))


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("He lives in the U.S. He likes it.", 2),
        ("We bought pens etc. Then we left.", 2),
        ("The U.S. Army met Zzz. Smith there.", 1),
    ],
)
def test_a_listed_abbreviation_can_end_a_sentence(text, count, tmp_path):
    (tmp_path / "list").write_text("form\nU.S.\netc.\nZzz.\n")
    result = bparse("parse", "en", "--input=text", "--lexicon", tmp_path / "list", stdin=text)
    assert result.stdout.count("# sent_id") == count
