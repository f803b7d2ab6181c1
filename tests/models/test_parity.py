"""The DyNet face and the runtime face of each parser give the same numbers."""

import numpy as np
import pytest

from bilstm_parser import decoders
from bilstm_parser.config.schema import SCHEMAS
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import DEPREL, HEAD, UPOS, XPOS
from bilstm_parser.models import build_learner
from bilstm_parser.models.backend import dy, values
from bilstm_parser.models.biaffine import BiaffineScorer
from bilstm_parser.models.encoder import encode
from bilstm_parser.models.examples import Examples
from bilstm_parser.models.graph import PartMlp
from bilstm_parser.models.mlp import SlotMlp
from bilstm_parser.runtime.ablation import ReadingWithGaps
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.layers.reading import Reading
from bilstm_parser.transitions.lazy_swap import SwapOracle

from support import (
    NO_DROPOUT,
    TRAIN,
    VARIANTS,
    all_trees,
    blanked,
    random_model,
    read,
    sentence_of,
    sibling_of,
    small_config,
)

TOLERANCE = {"atol": 1e-4, "rtol": 0}


def variants_of(*parsers):
    return [name for name in VARIANTS if small_config(name).parser in parsers]


def both_faces(variant, sentences=None, **settings):
    model = random_model(variant, **settings)
    sentences = sentences or [*read(TRAIN)[:10], sentence_of([0])]
    examples = Examples(Corpus.of(sentences), model.network)
    learner = build_learner(model.network, model.weights)
    batch = examples.select(np.flatnonzero(learner.prepare(examples)))
    learner.parameters.new_graph()
    return model, learner, batch


def oracle_scores(model, batch):
    """The runtime's scores along the gold derivations, sentence by sentence."""
    system, scorer = model.network.system, model.network.scorer(model.prepared_weights, batch)
    lazy = getattr(model.config, "oracle", "lazy") == "lazy"
    oracle = SwapOracle(system, batch.layout, batch.heads, batch.labels, lazy)
    found = [[] for _ in batch.layout.lengths]

    def choose(states):
        actions, legal = oracle(states), system.legal(states)[:, system.move_of]
        for sentence, *step in zip(
            states.sentence, scorer.scores(states), legal, actions, strict=True
        ):
            found[sentence].append(step)
        scorer.advance(states, actions)
        return actions

    states = system.initial(batch.layout)
    scorer.start(states)
    system.derive(batch.layout, states, choose)
    return [np.array(column) for column in zip(*(s for steps in found for s in steps), strict=True)]


def test_every_parser_has_a_parity_test():
    """From the tests that pytest will run, so that a new parser fails here until it has one."""
    compared = {
        small_config(variant).parser
        for name, test in globals().items()
        if name.startswith("test_") and "_scores" in name
        for mark in getattr(test, "pytestmark", ())
        if mark.name == "parametrize"
        for variant in mark.args[1]
    }
    assert compared == set(SCHEMAS)


@pytest.mark.parametrize("variant", variants_of("biaffine"))
def test_biaffine_scores(variant):
    model, learner, batch = both_faces(variant, scale=0.3)
    network, weights, layout = model.network, model.prepared_weights, batch.layout
    reading, words = network.reading(layout), layout.word_rows
    vectors = network.encode(weights, batch, reading)
    nodes = encode(network, learner.parameters, learner.parameters.embed(batch), reading)
    np.testing.assert_allclose(values(nodes), vectors, **TOLERANCE)
    scorer, roles = BiaffineScorer(network, learner.parameters), network.roles(weights, vectors)
    arcs = values(scorer.arcs(scorer.roles(nodes), layout))
    padded = arcs.reshape(len(layout.lengths), arcs.shape[1], -1)
    for learned, scores in zip(padded, network.arc_scores(weights, roles, layout), strict=True):
        size = len(scores)
        real = ~np.eye(size, dtype=bool)
        np.testing.assert_allclose(learned[:size, :size][real], scores.T[real], **TOLERANCE)
        assert (learned[:, size:] < -1e8).all() and (learned.diagonal() < -1e8).all()
    chosen = layout, words, batch.heads[words]
    labels = values(scorer.labels(scorer.roles(nodes), *chosen))
    np.testing.assert_allclose(labels, network.label_scores(weights, roles, *chosen), **TOLERANCE)


def test_the_biaffine_loss_covers_what_is_annotated_and_only_hidden_tags():
    whole = read(TRAIN)[:12]
    for sentence in whole:
        sentence.set_column(XPOS, [tag[0] for tag in sentence.column(UPOS)])
    sentences = blanked(blanked(whole, HEAD, share=0.3), DEPREL, share=0.3, seed=1)
    model = random_model("biaffine", 0, 0.3, whole, **NO_DROPOUT, hide_tags=0.5, tag_weight=2)
    network, weights = model.network, model.prepared_weights
    hidden, expected = np.random.default_rng(5).random(len(sentences)) < 0.5, 0
    assert 0 < hidden.sum() < len(hidden)

    def surprise(scores, gold):
        return np.logaddexp.reduce(scores) - scores[gold]

    for sentence, hide in zip(sentences, hidden, strict=True):
        gold = Batch.encode([sentence], model.vocabulary, model.config, gold=True)
        vectors = network.encode(
            weights, gold.untagged() if hide else gold, network.reading(gold.layout)
        )
        roles = network.roles(weights, vectors)
        (arcs,) = network.arc_scores(weights, roles, gold.layout)
        np.fill_diagonal(arcs, -np.inf)
        for node, word in enumerate(sentence.words, 1):
            targets = {"xpos": model.vocabulary.auxiliary["xpos"].index(word[XPOS])}
            targets |= {"upos": model.vocabulary.tags.index(word[UPOS])} if hide else {}
            for name, target in targets.items():
                scores = vectors[node] @ weights[f"{name}.matrix"] + weights[f"{name}.bias"]
                expected += 2 * surprise(scores, target)
            if word[HEAD] != "_":
                expected += surprise(arcs[:, node], int(word[HEAD]))
            if "_" not in (word[HEAD], word[DEPREL]):
                arc = np.array([[node], [int(word[HEAD])]])
                (scores,) = network.label_scores(weights, roles, gold.layout, *arc)
                expected += surprise(scores, model.vocabulary.labels.index(word[DEPREL]))
    batch = Batch.encode(sentences, model.vocabulary, model.config, gold=True)
    loss = build_learner(network, model.weights).add_gradient(batch, np.random.default_rng(5), 1)
    assert loss == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("variant", variants_of("graph"))
def test_graph_scores(variant):
    model, learner, batch = both_faces(variant)
    network, weights, layout = model.network, model.prepared_weights, batch.layout
    reading, words = network.reading(layout), layout.word_rows
    vectors = network.encode(weights, batch, reading)
    nodes = encode(network, learner.parameters, learner.parameters.embed(batch), reading)
    np.testing.assert_allclose(values(nodes), vectors, **TOLERANCE)
    random = np.random.default_rng(0)
    heads, siblings = random.integers(
        layout.lengths[layout.sentence_of[words]] + 1, size=(2, len(words))
    )
    for name in ("labels", "arcs"):
        parts = (
            network.slot_rows(name, layout, words, heads, siblings),
            layout.node_of[words] - heads,
        )
        learned = values(PartMlp(network, learner.parameters, name, nodes, layout).scores(*parts))
        scorer = network.scorer(weights, name, vectors, layout)
        np.testing.assert_allclose(learned, scorer.scores(*parts), **TOLERANCE)
    if not model.config.siblings:  # the C kernel too; the sibling one is tested through decoding
        tables = [decoders.score_arcs(parts) for parts in network.projections(scorer, layout)]
        arcs = zip(layout.sentence_of[words], heads, layout.node_of[words], strict=True)
        native = [tables[sentence][h, d] for sentence, h, d in arcs] + scorer.mlp.output_bias
        np.testing.assert_allclose(learned[:, 0], native, **TOLERANCE)


@pytest.mark.parametrize("variant", [v for v in variants_of("graph") if "ablate" not in v])
def test_graph_parsers_return_the_tree_that_dynet_scores_best_and_its_hinge(variant):
    gold = [2, 0, 2, 2, 4]
    model, learner, batch = both_faces(
        variant, [sentence_of(gold, forms=["the", "dog", "is", "in", "it"])]
    )
    network, parameters, layout = model.network, learner.parameters, batch.layout
    nodes = encode(network, parameters, parameters.embed(batch), network.reading(layout))
    trees = all_trees(5, True, model.config.decoder == "eisner")
    heads, words = np.array(trees), np.tile(np.arange(1, 6), len(trees))
    siblings = np.array([[sibling_of(tree, d) for d in range(1, 6)] for tree in trees])
    rows = network.slot_rows("arcs", layout, words, heads.ravel(), siblings.ravel())
    arcs = PartMlp(network, parameters, "arcs", nodes, layout).scores(rows, words - heads.ravel())
    scores = values(arcs).reshape(heads.shape)
    found = tuple(network.parse(model.prepared_weights, batch, 1)[0][1:])
    assert scores[trees.index(found)].sum() == pytest.approx(scores.sum(axis=1).max(), abs=1e-4)

    right = trees.index(tuple(gold))
    wrong = (heads != heads[right]) | (model.config.siblings & (siblings != siblings[right]))
    rival = (scores + wrong).sum(axis=1).argmax()
    expected = (wrong[rival] * np.maximum(0, 1 + scores[rival] - scores[right])).sum()
    rows = network.slot_rows("labels", layout, words[:5], heads[right])
    labels = PartMlp(network, parameters, "labels", nodes, layout).scores(rows, words[:5] - gold)
    for row, label in zip(values(labels), batch.labels[1:], strict=True):
        expected += max(0, 1 + np.delete(row, label).max() - row[label])
    loss = learner.add_gradient(batch, np.random.default_rng(0), 1)
    assert loss == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("variant", variants_of("arc-swap", "arc-hybrid"))
def test_transition_scores(variant):
    model, learner, batch = both_faces(variant)
    network, parameters = model.network, learner.parameters
    scorer, steps = network.scorer(model.prepared_weights, batch), []
    nodes = encode(network, parameters, parameters.embed(batch), network.reading(batch.layout))

    random = np.random.default_rng(0)

    def choose(states):
        steps.append(scorer.rows(states))
        allowed = network.search.allowed(states)
        return (allowed * (1 + random.random(allowed.shape))).argmax(axis=1)

    network.system.derive(batch.layout, network.system.initial(batch.layout), choose)
    rows = np.concatenate(steps)
    learned = sum(
        values(SlotMlp(parameters, name, nodes).scores(rows))[:, outputs]
        for name, outputs in network.outputs.items()
    )
    np.testing.assert_allclose(learned, scorer.score_rows(rows), **TOLERANCE)


@pytest.mark.parametrize("variant", variants_of("arc-swap"))
def test_the_transition_hinge_follows_from_runtime_scores(variant):
    model, learner, batch = both_faces(variant)
    scores, legal, gold = oracle_scores(model, batch)
    steps = np.arange(len(gold))
    legal[steps, gold] = False
    expected = np.maximum(0, 1 + np.where(legal, scores, -np.inf).max(axis=1) - scores[steps, gold])
    loss = learner.add_gradient(batch, np.random.default_rng(0), 1)
    assert loss == pytest.approx(expected.sum(), abs=1e-3)


@pytest.mark.parametrize("variant", [name for name in VARIANTS if "ablate" in name])
def test_leaving_out_passes_without_an_error_keeps_the_loss_and_the_gradient(variant, monkeypatch):
    def learned():
        _, learner, batch = both_faces(variant)
        loss = learner.add_gradient(batch, np.random.default_rng(0), 1)
        return loss, learner.parameters["lstm.0.forward.input.matrix"].grad_as_array()

    loss, gradient = learned()
    monkeypatch.setattr(ReadingWithGaps, "narrowed", lambda reading, outputs: (reading, outputs))
    whole_loss, whole_gradient = learned()
    assert loss == pytest.approx(whole_loss, rel=1e-5)
    assert abs(gradient).max() > 0.01
    np.testing.assert_allclose(gradient, whole_gradient, **TOLERANCE)


def test_the_weights_exported_for_a_batch_encode_it_as_all_weights_do():
    model, learner, batch = both_faces("gbmin-ablate-s")
    network, reading = model.network, model.network.reading(batch.layout)
    np.testing.assert_equal(
        network.encode(network.prepare(learner.parameters.export(batch)), batch, reading),
        network.encode(model.prepared_weights, batch, reading),
    )


@pytest.mark.parametrize("variant", variants_of("stack-lstm", "chen-manning"))
def test_softmax_scores_and_loss(variant):
    model, learner, batch = both_faces(variant, dropout=0, scale=0.2 if "chen" in variant else 0.5)
    scores, legal, gold = oracle_scores(model, batch)
    learned, steps = learner.scores(batch)
    order = np.argsort(steps.get("sentence", steps.get("start")), kind="stable")
    np.testing.assert_allclose(values(learned)[order], scores, **TOLERANCE)
    expected = np.log((np.exp(scores) * legal).sum(axis=1)) - scores[np.arange(len(gold)), gold]
    loss = learner.add_gradient(batch, np.random.default_rng(0), 1)
    assert loss == pytest.approx(expected.sum(), rel=1e-5)


@pytest.mark.parametrize("arch", ["gbmin", "arc-hybrid"])
def test_the_encoder_equals_dynets_own_lstm(arch):
    model, learner, batch = both_faces(arch, read(TRAIN)[:3])
    network, span = model.network, batch.layout.spans()[1]
    order = np.roll(np.arange(span.start, span.stop), -1 if arch == "arc-hybrid" else 0)
    inputs = [dy.inputTensor(x) for x in values(learner.parameters.embed(batch))[order]]
    collection = dy.ParameterCollection()
    for layer in network.layers():
        outputs = []
        for name, direction in zip(layer, (1, -1), strict=True):
            lstm = dy.VanillaLSTMBuilder(
                1, inputs[0].dim()[0][0], model.config.lstm_dim, collection
            )
            for parameter, part in zip(
                lstm.get_parameters()[0], ("matrix", "recurrent", "bias"), strict=True
            ):
                gates = ("input", "forget", "output", "candidate")
                parameter.set_value(
                    np.concatenate([model.weights[f"{name}.{g}.{part}"].T for g in gates])
                )
            outputs.append(lstm.initial_state().transduce(inputs[::direction])[::direction])
        inputs = [dy.concatenate(list(pair)) for pair in zip(*outputs, strict=True)]
    ours = network.encode(model.prepared_weights, batch, Reading(batch.layout, network.root_last))
    np.testing.assert_allclose(ours[order], [x.npvalue() for x in inputs], **TOLERANCE)


@pytest.mark.parametrize("variant", ["gbsibl-surface", "stack-lstm-vectors"])
def test_weights_pass_through_dynet_unchanged(variant):
    model, learner, _ = both_faces(variant, hidden_dim=1)
    np.testing.assert_equal(learner.parameters.export(), model.weights)
