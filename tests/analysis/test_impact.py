"""Impact against finite differences of the runtime, which shares no arithmetic with DyNet."""

from dataclasses import replace

import numpy as np
import pytest

from bilstm_parser.analysis.impact import Impacts, gradient_cost, measure
from bilstm_parser.analysis.impact_tables import GroupMeans
from bilstm_parser.decoders import best_allowed
from bilstm_parser.document.sentence import FORM
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.network import embed

from support import DEV, bparse, random_model, read, sentence_of

STEP = 0.02
# "the" comes twice: its two inputs must not merge.
SENTENCE = sentence_of([2, 3, 0, 5, 3], forms=["the", "dog", "saw", "the", "cat"])


def scalars(model, weights, batch, on):
    """A function that works out each target's value afresh, for the decisions made now."""
    network, layout = model.network, batch.layout
    words = layout.word_rows

    def vectors():
        return network.encode(weights, batch, network.reading(layout))

    if on == "vectors":
        return lambda: vectors()[words].sum(axis=1)
    if model.config.parser == "biaffine":
        heads, _ = network.parse(weights, batch, 1)
        return lambda: next(
            iter(network.arc_scores(weights, network.roles(weights, vectors()), layout))
        )[heads[words], words]
    if model.config.parser == "graph":
        heads, _ = network.parse(weights, batch, 1)
        siblings = network.siblings(layout, heads)
        rows = network.slot_rows("arcs", layout, words, heads[words], siblings[words])
        parts = rows, words - heads[words]
        return lambda: network.scorer(weights, "arcs", vectors(), layout).scores(*parts)[:, 0]
    scorer, steps = network.scorer(weights, batch), []

    def choose(states):
        action = best_allowed(scorer.scores(states), network.search.allowed(states))
        steps.append((scorer.rows(states), action))
        return action

    network.system.derive(layout, network.system.initial(layout), choose)
    rows, actions = map(np.concatenate, zip(*steps, strict=True))
    return lambda: network.scorer(weights, batch).score_rows(rows)[range(len(rows)), actions]


def finite_differences(model, on):
    batch = Batch.encode([SENTENCE], model.vocabulary, model.config)
    # One table with a row for each node, so that every input can be moved on its own.
    inputs = embed(model.weights, batch)
    tables = batch.inputs
    weights = {k: v for k, v in model.prepared_weights.items() if k not in tables}
    batch = replace(
        batch,
        forms=np.arange(len(inputs)),
        inputs={"words": np.arange(len(inputs)), "tags": batch.tags},
    )
    values = scalars(model, weights | {"words": inputs}, batch, on)
    slopes = np.zeros((*inputs.shape, len(values())))
    for place, value in np.ndenumerate(inputs.copy()):
        for sign in (1, -1):
            inputs[place] = value + sign * STEP
            slopes[place] += sign * values() / (2 * STEP)
        inputs[place] = value
    norms = np.linalg.norm(slopes, axis=1).T
    norms[:, 0] *= on == "decisions"
    return 100 * norms / norms.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("on", ["vectors", "decisions"])
@pytest.mark.parametrize(
    "variant",
    [
        "biaffine",
        "gbmin",
        "gbsibl",
        "gbsibl-surface",
        "gbmin-vectors",
        "tbmin",
        "tbext",
        "arc-hybrid",
    ],
)
def test_impact_agrees_with_finite_differences(variant, on):
    model = random_model(variant)
    (impacts,) = measure(model, [SENTENCE], on, "given")
    np.testing.assert_allclose(impacts.shares.sum(axis=1), 100)
    np.testing.assert_allclose(impacts.shares, finite_differences(model, on), atol=0.05)


def test_a_derivation_with_swaps_agrees_too():
    model = random_model("tbmin")
    bias = model.weights["actions.output.bias"].copy()
    bias[[0, -1]] += 20, 10  # SHIFT, then SWAP, whenever they are legal
    model = replace(model, weights={**model.weights, "actions.output.bias": bias})
    (impacts,) = measure(model, [SENTENCE], "decisions", "given")
    assert impacts.targets[:7] == ["SHIFT"] * 5 + ["SWAP", "SHIFT"]
    assert impacts.groups[0][6].tolist() == ["s4", "s3", "s2", "s1", "b0", "s0"]
    expected = finite_differences(model, "decisions")
    np.testing.assert_allclose(impacts.shares, expected, atol=0.05)


@pytest.mark.parametrize(
    ("variant", "on"), [("gbsibl", "decisions"), ("tbext", "decisions"), ("arc-hybrid", "vectors")]
)
def test_batches_change_nothing(variant, on, monkeypatch):
    monkeypatch.setattr("bilstm_parser.analysis.impact._BATCH_ROWS", 40)
    monkeypatch.setattr("bilstm_parser.models.impact._PASS_ROWS", 100)
    model, heard = random_model(variant), []
    sentences = sorted([*read(DEV)[:8], sentence_of([0])], key=len, reverse=True)
    together = list(measure(model, sentences, on, "given", heard.append))
    assert sum(heard) == pytest.approx(gradient_cost(sentences))
    for sentence, found in zip(sentences, together, strict=True):
        (alone,) = measure(model, [sentence], on, "given")
        assert found.targets == alone.targets
        np.testing.assert_array_equal(found.groups, alone.groups)
        np.testing.assert_allclose(found.shares, alone.shares, atol=1e-3)


def test_each_word_is_a_sample_and_each_target_counts_once():
    shares = np.array([[50.0, 30, 20], [10, 20, 70], [0, 0, 0]])
    groups = np.array([["s", "s", "h"], ["s", "", "h"], ["s", "s", "h"]])
    means = GroupMeans([Impacts(["a", "b", "no gradient"], shares, [groups])])
    assert (means.mean("s"), means.mean("h"), means.mean("g")) == (30, 45, None)
    assert (means.samples["s"], means.occurrences["s"], means.targets) == (3, 2, 2)


def test_a_rare_position_ranks_last_however_high_its_mean():
    groups = np.array([["rare", "high", "low"]] + [["", "high", "low"]] * 9)
    means = GroupMeans([Impacts(["target"] * 10, np.tile([70.0, 20, 10], (10, 1)), [groups])])
    assert means.ranking() == ["high", "low", "rare"]


def test_vectors_are_grouped_by_the_gold_tree(write, save, analyze):
    files = save("tbmin"), write("gold", SENTENCE), "--on=vectors"
    cells = analyze("impact", *files, "--sentence=1")["sentence"]
    impact = {(cell["step"], cell["node"]): cell["impact"] for cell in cells}
    rows = {(row["relation"], row["distance"]): row for row in analyze("impact", *files)["vectors"]}
    assert sum(row["samples"] for row in rows.values()) == len(cells) == 25
    assert rows["head", -1]["impact"] == pytest.approx(
        (impact[1, 2] + impact[2, 3] + impact[4, 5]) / 3
    )
    assert rows["sibling", 3]["impact"] == pytest.approx(impact[5, 2])


def test_decisions_need_no_gold_tree_and_pool(write, save, analyze):
    raw = write("raw", *(type(s).from_forms(s.column(FORM), "", 1) for s in read(DEV)[:5]))
    model, words = save("gbmin"), sum(map(len, read(raw)))
    once = analyze("impact", model, raw)["decisions"]
    twice = analyze("impact", model, raw, "+", model, raw)["decisions"]
    assert [(r["decisions"], r["frequency"]) for r in once if r["position"] == "d"] == [
        (words, 100)
    ]
    once, twice = (sorted(rows, key=lambda row: row["position"]) for rows in (once, twice))
    assert [row["impact"] for row in twice] == pytest.approx([row["impact"] for row in once])
    assert [row["samples"] for row in twice] == [2 * row["samples"] for row in once]
    assert "HEAD is _" in bparse("analyze", "impact", model, raw, "--on=vectors", status=1).stderr


def test_people_see_the_highest_positions_and_programs_all(save, analyze):
    files = save("tbmin"), save("gbmin"), DEV
    lines = bparse("analyze", "impact", *files).stdout.split("\n")
    assert [sum(line.startswith(name) for line in lines) for name in ("tbmin", "gbmin")] == [15, 10]
    rows = analyze("impact", *files[1:])["decisions"]
    impacts = [row["impact"] for row in rows if row["samples"] >= 10]
    assert len(rows) > 10 and impacts == sorted(impacts, reverse=True)
    assert analyze("impact", *files[1:], "--top=2")["decisions"] == rows[:2]


@pytest.mark.parametrize(
    ("variant", "cause"),
    [
        ("stack-lstm", "it has no BiLSTM"),
        ("chen-manning", "it has no BiLSTM"),
        ("gbmin-no-bilstm", "it has no BiLSTM"),
        ("tbmin-ablate-s0L", "it is ablated at s0L"),
        ("gbmin-ablate-s", "it is ablated at s"),
    ],
)
def test_unfit_models_are_refused(save, variant, cause):
    stderr = bparse("analyze", "impact", save(variant), DEV, status=1).stderr
    assert f"{variant}.model: {cause}" in stderr


def test_a_model_without_gradients_gets_a_message(save):
    stderr = bparse("analyze", "impact", save("gbmin", scale=0), DEV, status=1).stderr
    assert "no decision of gbmin.model has a gradient" in stderr


def test_families_cannot_be_pooled(save):
    files = save("gbmin"), DEV, "+", save("tbmin"), DEV
    assert "cannot pool" in bparse("analyze", "impact", *files, status=1).stderr
