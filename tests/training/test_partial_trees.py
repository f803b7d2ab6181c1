"""Learning from, and completing, sentences in which some heads or labels are _."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest

import bilstm_parser
from bilstm_parser.document.probabilities import read_probabilities
from bilstm_parser.document.sentence import DEPREL, FORM, HEAD
from bilstm_parser.document.trees import is_projective
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.scoring.scorer import score

from support import (
    DEV,
    TRAIN,
    all_trees,
    blanked,
    bparse,
    conllu_text,
    has_crossing_arcs,
    is_tree,
    parsed,
    random_model,
    random_tree,
    read,
    sentence_of,
    small_flags,
)

GRAPH_BASED = pytest.mark.parametrize("arch", ["biaffine", "gbmin", "gbsibl"])
pytestmark = pytest.mark.usefixtures("own_folder")


def train(arch, sentences, *flags, status=0):
    Path("train").write_text(conllu_text(sentences))
    return bparse("train", "--train", "train", *small_flags(arch), *flags, status=status)


@GRAPH_BASED
def test_two_halves_of_each_tree_teach_the_whole(arch):
    whole = [s for s in read(TRAIN)[:8] if is_projective([-1, *map(int, s.column(HEAD))])]
    halves = [sentence.copy() for sentence in whole * 2]
    for number, sentence in enumerate(halves):
        for word in sentence.words[number // len(whole) :: 2]:
            word[HEAD] = word[DEPREL] = "_"
    Path("dev").write_text(conllu_text(whole))
    flags = "--dev", "dev", "--epochs", 80, "--lr", 0.02, "--batch-size", 4, "--patience", 0
    result = train(arch, halves, *flags, "--set", "word_dropout=0", "--set", "hidden_dim=64")
    assert f"{sum(map(len, whole))} words have no HEAD" in result.stderr
    assert json.loads(bparse("eval", "--model", "model", "dev", "--json").stdout)["las"] >= 95


@GRAPH_BASED
def test_any_blanks_train_with_a_held_out_dev_set(arch):
    sentences = blanked(blanked(read(TRAIN)[:40], HEAD, share=0.4), DEPREL, share=0.4, seed=1)
    sentences += blanked(read(DEV)[:5], HEAD, DEPREL)
    train(arch, sentences, "--epochs", 1, "--batch-size", 1)
    assert "_" not in bilstm_parser.load("model")._model.vocabulary.labels


@pytest.mark.parametrize("arch", ["tbmin", "arc-hybrid", "stack-lstm", "chen-manning"])
def test_other_parsers_say_that_they_cannot(arch):
    message = train(arch, blanked(read(DEV), HEAD, share=0.1), status=1).stderr
    assert f"HEAD is _, but {arch} needs whole trees; only biaffine" in message
    random_model(arch).save("model")
    assert "cannot keep arcs" in bparse("parse", "model", DEV, "--keep-arcs", status=2).stderr


def test_data_without_arcs_is_refused():
    unparsed = blanked(read(DEV), HEAD, DEPREL)
    assert "needs a parsed file" in train("biaffine", unparsed, status=1).stderr
    Path("dev").write_text(conllu_text(unparsed))
    assert "dev: no dev word" in train("biaffine", read(DEV), "--dev", "dev", status=1).stderr


def test_a_partial_dev_set_scores_only_what_it_has():
    gold = sentence_of([2, 0, "_", 2], ["_", "root", "obj", "obj"])
    scores = score([(gold, sentence_of([2, 0, 1, 2], ["x", "root", "x", "x"]))], partial=True)
    assert (scores.words, scores.uas, scores.las_full) == (3, 100, pytest.approx(200 / 3))


def test_crossing_among_the_known_arcs():
    for heads in itertools.product(range(-1, 5), repeat=4):
        known = [word if head < 0 else head for word, head in enumerate(heads, 1)]
        assert is_projective([-1, *heads]) != has_crossing_arcs(known)


@GRAPH_BASED
def test_kept_arcs_stay_and_the_rest_makes_a_tree(arch):
    random, model = np.random.default_rng(0), random_model(arch)
    trees = [random_tree(random, length) for length in range(1, 30)]
    whole = [sentence_of(t, ["new:label" if head else "root" for head in t]) for t in trees]
    given = blanked(blanked(whole, HEAD, share=0.5), DEPREL, share=0.5, seed=1)
    for before, after in zip(given, parsed(model, given, keep_arcs=True), strict=True):
        assert is_tree(list(map(int, after.column(HEAD))))
        for old, new in zip(before.words, after.words, strict=True):
            assert old[HEAD] in ("_", new[HEAD]) and old[DEPREL] in ("_", new[DEPREL])
            assert new[DEPREL] != "_" and (new[DEPREL] == "root") == (new[HEAD] == "0")
    free = blanked(read(DEV), HEAD, DEPREL)
    assert conllu_text(parsed(model, free, keep_arcs=True)) == conllu_text(parsed(model, free))


def test_the_completion_is_the_best_by_enumeration():
    model, random = random_model("biaffine"), np.random.default_rng(0)
    network, weights, trees = model.network, model.prepared_weights, all_trees(5, True, False)
    crossing = np.array([has_crossing_arcs(tree) for tree in trees])
    words = sorted({form for sentence in read(TRAIN) for form in sentence.column(FORM)})
    for seed in range(30):
        forms = random.choice(words, 5).tolist()
        whole = sentence_of(random_tree(random, 5), forms=forms)
        (given,) = blanked([whole], HEAD, DEPREL, share=0.6, seed=seed)
        batch = Batch.encode([given], model.vocabulary, model.config, gold=True)
        vectors = network.encode(weights, batch, network.reading(batch.layout))
        (scores,) = network.arc_scores(weights, network.roles(weights, vectors), batch.layout)
        totals = scores[trees, np.arange(1, 6)].sum(axis=1) - network.crossing_cost * crossing
        keeps = ((np.array(trees) == batch.heads[1:]) | (batch.heads[1:] < 0)).all(axis=1)
        (found,) = parsed(model, [given], keep_arcs=True)
        best = np.where(keeps, totals, -np.inf).argmax()
        assert tuple(map(int, found.column(HEAD))) == trees[best]


@pytest.mark.parametrize(
    ("heads", "labels", "message"),
    [
        ([2, 1, "_"], "_ _ _", ":1: word 1 is its own ancestor"),
        (["_", 2, "_"], "_ _ _", ":2: word 2 is its own ancestor"),
        (["_", 9, "_"], "_ _ _", ":2: HEAD is '9'; it must be a number from 0 to 3"),
        ([0, "_", 0], "_ _ _", ":3: words 1 and 3 are both roots"),
        ([0, "_", "_"], "_ root _", ":2: words 1 and 2 are both roots"),
        ([2, "_", "_"], "root _ _", ":1: HEAD 2 does not go with DEPREL 'root'"),
        ([0, "_", "_"], "obj _ _", ":1: HEAD 0 does not go with DEPREL 'obj'"),
        ([2, "_", "_"], "_ obj nsubj", ":2: no word can be the root"),
    ],
)
def test_arcs_that_no_tree_can_hold(biaffine_file, heads, labels, message):
    text = sentence_of(heads, labels.split()).to_conllu()
    command = "parse", biaffine_file, "--keep-arcs"
    assert f"<stdin>{message}" in bparse(*command, stdin=text, status=1).stderr
    assert bparse(*command, "--skip-invalid", stdin=text).stdout == text


@pytest.mark.parametrize(
    ("heads", "labels", "head_probabilities", "certain"),
    [
        ([2, "_", 2], "nsubj _ _", [1, 1, 1], [True, True, False]),
        (["_", "_", 2], "root _ _", [1, 1, 1], [True, False, False]),
        (["_", "_", "_"], "root _ _", [1, 1 / 2, 1 / 2], [True, False, False]),
        (["_", "_", "_"], "obj _ _", [1 / 2, 1 / 3, 1 / 3], [False] * 3),
    ],
)
def test_confidence_allows_for_what_is_kept(heads, labels, head_probabilities, certain):
    model, given = random_model("biaffine", scale=0), sentence_of(heads, labels.split())
    (found,) = parsed(model, [given], keep_arcs=True, confidence=True)
    assert read_probabilities(found, "HeadProb") == pytest.approx(head_probabilities, abs=1e-4)
    assert [value == 1 for value in read_probabilities(found, "Confidence")] == certain


def test_the_api_keeps_arcs(biaffine_file):
    words = [{"form": "The", "head": 0}, "dog", {"form": "sleeps", "head": 1, "deprel": "odd"}]
    first, _, last = bilstm_parser.load(biaffine_file).parse(words, keep_arcs=True)
    assert (first["head"], first["deprel"], last["head"], last["deprel"]) == (0, "root", 1, "odd")
