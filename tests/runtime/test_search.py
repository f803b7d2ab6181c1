"""Beam search, the stack LSTM, pre-computation and ablated passes."""

from dataclasses import replace

import numpy as np
import pytest

from bilstm_parser.arrays import NONE, Layout
from bilstm_parser.document.sentence import HEAD
from bilstm_parser.errors import DataError
from bilstm_parser.runtime import ablation
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.layers.reading import Reading
from bilstm_parser.runtime.parsers.stack_lstm import StackLstm
from bilstm_parser.runtime.parsers.stack_memory import GUARD
from bilstm_parser.transitions.arc_standard import ArcStandard
from bilstm_parser.transitions.system import LEFT, RIGHT, SHIFT, SWAP

from support import DEV, parsed, random_model, read, sentence_of


def batch_of(model, sentences):
    return Batch.encode(sentences, model.vocabulary, model.config)


@pytest.mark.parametrize("arch", ["stack-lstm", "chen-manning"])
def test_a_beam_of_one_is_greedy(arch):
    model = random_model(arch)
    network, weights, batch = model.network, model.prepared_weights, batch_of(model, read(DEV))
    greedy = network.search.greedy(batch.layout, network.scorer(weights, batch))
    beam = network.search.beam(batch.layout, network.scorer(weights, batch), 1)
    np.testing.assert_array_equal(beam, greedy)


def best_derivation(model, sentence):
    """Depth first through every derivation, one configuration at a time."""
    network, batch = model.network, batch_of(model, [sentence])
    system, scorer = network.system, network.scorer(model.prepared_weights, batch)
    first = system.initial(batch.layout)
    scorer.start(first)
    pending, finished = [(0.0, first)], []
    while pending:
        total, states = pending.pop()
        if system.finished(states)[0]:
            finished.append((total, states.heads[0, :-1].tolist(), states.labels[0, :-1].tolist()))
            continue
        scores = scorer.scores(states)[0].astype(float)
        normaliser = np.logaddexp.reduce(scores[system.legal(states)[0, system.move_of]])
        for action in np.flatnonzero(network.search.allowed(states)[0]):
            after, chosen = states.take(np.array([0])), np.array([action])
            scorer.advance(after, chosen)
            system.apply(after, chosen)
            pending.append((total + scores[action] - normaliser, after))
    return max(finished)[1:], len(finished)


@pytest.mark.parametrize("arch", ["stack-lstm", "chen-manning"])
def test_a_wide_beam_finds_the_best_derivation(arch):
    sentences = [sentence_of([0, 1, 1], ["root", "obj", "nsubj"]), sentence_of([2, 0])]
    greedy_missed = False
    for seed in range(8):
        model = random_model(arch, seed, 0.7, sentences)
        batch = batch_of(model, sentences)
        best, counts = zip(*(best_derivation(model, s) for s in sentences), strict=True)
        expected = np.concatenate(best, axis=1)
        found = model.network.parse(model.prepared_weights, batch, max(counts))
        np.testing.assert_array_equal(found, expected)
        greedy = model.network.parse(model.prepared_weights, batch, 1)
        greedy_missed |= not np.array_equal(greedy, expected)
    assert greedy_missed


def plain_lstm(model, stack, inputs):
    """The equations of the paper, over a whole sequence."""
    weights, kind = model.weights, model.config.cell
    for name in model.network.layers(stack):
        h = c = np.zeros(model.config.lstm_dim)
        outputs = []
        for x in inputs:

            def total(gate, x=x, h=h, name=name):
                matrix, recurrent = (weights[f"{name}.{gate}.{p}"] for p in ("matrix", "recurrent"))
                return x @ matrix + h @ recurrent + weights[f"{name}.{gate}.bias"]

            def gate(which, c, name=name, total=total):
                return 1 / (1 + np.exp(-total(which) - c @ weights[f"{name}.{which}.peephole"]))

            h = np.tanh(total("candidate"))
            if kind != "simple":
                forget = 1 - gate("input", c) if kind == "coupled" else gate("forget", c)
                c = forget * c + gate("input", c) * h
                h = gate("output", c) * np.tanh(c)
            outputs.append(h)
        inputs = outputs
    return inputs[-1]


@pytest.mark.parametrize("variant", ["stack-lstm", "stack-lstm-separate", "stack-lstm-rnn"])
def test_after_any_pushes_and_pops_a_stack_equals_a_plain_lstm_over_what_remains(variant):
    model, random = random_model(variant), np.random.default_rng(0)
    stack = StackLstm(model.network, model.prepared_weights, "stack")
    pointers, remaining = [np.array([GUARD])], [model.weights["stack.guard"]]
    for _ in range(60):
        if len(pointers) > 1 and random.random() < 0.45:
            del pointers[-1], remaining[-1]
        else:
            remaining.append(random.normal(size=model.config.hidden_dim).astype(np.float32))
            pointers.append(stack.push(pointers[-1], remaining[-1][None]))
        expected = plain_lstm(model, "stack", remaining)
        np.testing.assert_allclose(stack.summary(pointers[-1])[0], expected, atol=1e-5)


def test_the_three_stacks_hold_the_configuration_at_every_step():
    model, random = random_model("stack-lstm"), np.random.default_rng(0)
    weights, system, batch = model.weights, model.network.system, batch_of(model, read(DEV)[:1])
    scorer, states = (
        model.network.scorer(model.prepared_weights, batch),
        system.initial(batch.layout),
    )
    scorer.start(states)
    tokens = list(scorer.items.rows[: batch.layout.size])
    stack, buffer, history, moves = [], [tokens[0], *tokens[:0:-1]], [], set()
    while not system.finished(states)[0]:
        contents = {"stack": stack, "buffer": buffer, "history": history}
        tops = [
            plain_lstm(model, n, [weights[f"{n}.guard"], *held]) for n, held in contents.items()
        ]
        state = np.maximum(
            0, np.concatenate(tops) @ weights["state.matrix"] + weights["state.bias"]
        )
        expected = state @ weights["output.matrix"] + weights["output.bias"]
        np.testing.assert_allclose(scorer.scores(states)[0], expected, atol=1e-4)

        move = random.choice(np.flatnonzero(system.legal(states)[0]))
        (action,) = actions = system.action(np.array([move]), np.array([1]))
        if move == SHIFT:
            stack.append(buffer.pop())
        elif move == SWAP:
            buffer.append(stack.pop(-2))
        else:
            dependent, head = stack.pop(-2 if move == LEFT else -1), stack.pop()
            joined = np.concatenate([head, dependent, weights["relations"][action]])
            stack.append(
                np.tanh(joined @ weights["composition.matrix"] + weights["composition.bias"])
            )
        history.append(weights["actions"][action])
        moves.add(move)
        scorer.advance(states, actions)
        system.apply(states, actions)
    assert moves == {SHIFT, LEFT, RIGHT, SWAP}


@pytest.mark.parametrize("variant", ["chen-manning", "chen-manning-vectors"])
@pytest.mark.parametrize("precomputed", [0, 30, 100_000])
def test_precomputation_changes_no_score(variant, precomputed):
    model = random_model(variant, scale=0.2, precomputed_words=precomputed)
    network, weights, batch = model.network, model.weights, batch_of(model, read(DEV))
    scorer, hidden = network.scorer(model.prepared_weights, batch), model.config.hidden_dim

    def choose(states):
        nodes, labels = network.features(states)
        assert (nodes.shape[1], labels.shape[1]) == (18, 12)
        rows, absent = nodes + states.start[:, None], nodes == NONE
        words = weights["words"][np.where(absent, 2, batch.inputs["words"][rows])]
        if "vectors" in weights:
            words = words + weights["vectors"][np.where(absent, 0, batch.inputs["vectors"][rows])]
        tags = weights["tags"][np.where(absent, 2, batch.tags[rows])]
        total = weights["bias"].astype(float)
        for kind, x in {"words": words, "tags": tags, "labels": weights["labels"][labels]}.items():
            w1 = weights[f"{kind}.slots"].reshape(x.shape[2], x.shape[1], hidden)
            total = total + np.einsum("rsi,ish->rh", x, w1)
        scores = scorer.scores(states)
        np.testing.assert_allclose(scores, total**3 @ weights["output"], atol=1e-5)
        return np.where(network.search.allowed(states), scores, -np.inf).argmax(axis=1)

    network.system.derive(batch.layout, network.system.initial(batch.layout), choose)


@pytest.mark.parametrize("arch", ["tbmin", "arc-hybrid"])
def test_an_ablated_pass_equals_encoding_without_that_word(arch):
    model = random_model(arch, ablate="s0")
    network, weights, batch = model.network, model.prepared_weights, batch_of(model, read(DEV)[:3])
    reading = network.reading(batch.layout)
    vectors = network.encode(weights, batch, reading)
    rows = np.r_[batch.layout.spans()[1]]
    for deleted in rows:
        kept, layout = rows[rows != deleted], Layout(np.array([len(rows) - 2]))
        inputs = {name: ids[kept] for name, ids in batch.inputs.items()}
        shorter = replace(batch, layout=layout, forms=batch.forms[kept], inputs=inputs)
        alone = Reading(layout, network.root_last and deleted != rows[0])
        expected = network.encode(weights, shorter, alone)[:-1]
        (located,) = reading.locate(np.array([[*kept, deleted, NONE]]), np.array([deleted]))
        np.testing.assert_allclose(vectors[located[:-2]], expected, atol=1e-5)
        assert located[-2:].tolist() == [deleted, NONE]  # its own intact vector; the missing one


def test_transition_positions_on_a_worked_example_with_a_swap():
    system = ArcStandard(1, True, swap=True, root_last=False)
    states = system.initial(Layout(np.array([9])))
    # 1, 2 < 3 > 4, 5; then 6 is swapped behind 7
    moves = [SHIFT] * 3 + [LEFT] * 2 + [SHIFT, RIGHT] * 2 + [SHIFT, SHIFT, SWAP]
    for move in moves:
        system.apply(states, system.action(np.array([move]), np.array([0])))
    expected = {"s0": [7], "s1": [3], "s2": [0], "b0": [6], "b1": [8], "b2": [9], "s0L": []}
    expected |= {"s1L": [1], "s1L~": [2], "s1R": [5], "s1R~": [4], "s2R": [], "s0R~": []}
    for position, nodes in expected.items():
        assert np.flatnonzero(ablation.transition_candidates(position, states)).tolist() == nodes


def test_graph_positions_on_a_worked_example():
    gold = np.array([NONE, 0, 1, 4, 2, 2, 5, 6, 7])
    expected = {"h": [2], "d": [5], "s": [4], "c": [6], "g": [1]}
    expected |= {"h±1": [3], "d±1": [], "h±2": [], "d±2": [3, 7]}
    for position, nodes in expected.items():
        candidates = ablation.graph_candidates(position, gold, np.array([2]), np.array([5]))
        assert np.flatnonzero(candidates).tolist() == nodes


def test_one_of_several_candidates_is_drawn_evenly():
    candidates = np.array([[False, True, False, True]] * 2000 + [[False] * 4])
    *drawn, none = ablation.draw(candidates, np.random.default_rng(0))
    assert none == NONE and set(drawn) == {1, 3} and 900 < drawn.count(1) < 1100


def test_only_ablations_that_read_the_gold_tree_refuse_unannotated_input():
    bare = sentence_of([0, 1])
    bare.set_column(HEAD, "__")
    assert parsed(random_model("gbmin-ablate-h"), [bare])[0].column(HEAD).count("0") == 1
    with pytest.raises(DataError, match=r"test:1: HEAD is _.*reads the gold tree"):
        parsed(random_model("gbmin-ablate-s"), [bare])
