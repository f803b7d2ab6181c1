"""Impact (Falenska & Kuhn 2019): each input's share of the gradient of a vector or a decision."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.analysis import positions
from bilstm_parser.analysis.positions import Names
from bilstm_parser.analysis.systems import parse
from bilstm_parser.arrays import Floats, Ints
from bilstm_parser.document.sentence import FORM, Sentence
from bilstm_parser.document.trees import read_tree
from bilstm_parser.errors import ModelError
from bilstm_parser.runtime.batches import Batch, group_by_size
from bilstm_parser.runtime.layers.bilstm import BilstmNetwork
from bilstm_parser.runtime.parsers.search import Scorer
from bilstm_parser.runtime.parsers.transition import SlotScorer, TransitionNetwork
from bilstm_parser.stored.model import Model
from bilstm_parser.transitions.states import States

Shares = NDArray[np.float64]  # [target, node]; each row sums to 100, or is 0 without a gradient

_BATCH_ROWS = 2048
_MOVES = "SHIFT", "LEFT", "RIGHT", "SWAP"


@dataclass(frozen=True)
class Impacts:
    """Of one sentence. A target is a word's vector, a predicted arc or a chosen transition."""

    targets: list[str]
    shares: Shares
    groups: list[Names]  # a node counts once for each layer that names it


def obstacle(model: Model) -> str | None:
    """Why impact cannot be measured on this model, if it cannot."""
    config = model.network.config
    if not config.gives_impact or not config.lstm_layers:
        return "it has no BiLSTM; give a biaffine, gbmin, gbsibl, tbmin, tbext or arc-hybrid model"
    if config.ablated:
        return (
            f"it is ablated at {config.ablate}, so that position is deleted from its "
            "input; give the intact model, and compare the two with `bparse analyze compare`"
        )
    return None


def measure(
    model: Model,
    gold: Sequence[Sentence],
    on: str,
    tags: str,
    advance: Callable[[float], None] = lambda _: None,
) -> Iterator[Impacts]:
    """Longest sentences first. `advance` hears of progress, in units of `gradient_cost`."""
    from bilstm_parser.models.impact import Gradients  # late: it imports DyNet

    network = model.network
    assert isinstance(network, BilstmNetwork) and not obstacle(model)
    trees = [np.array(read_tree(sentence)) for sentence in gold] if on == "vectors" else []
    parsed = list(parse(model, gold, tags, "float32"))
    whole = Batch.encode(parsed, model.vocabulary, model.config, gold=True)  # predicted heads
    if network.config.tags_itself:  # it wrote the tags, and saw only those that it was given
        given = Batch.encode(gold, model.vocabulary, model.config)
        whole = whole.with_inputs(tags=(given.untagged() if tags == "predicted" else given).tags)
    gradients = Gradients(network, model.weights, lambda share: advance(share * batch_cost))
    for group in group_by_size(whole.layout.lengths + 1, _BATCH_ROWS):
        batch, sentences = whole.select(group), [parsed[index] for index in group]
        batch_cost = gradient_cost(sentences)  # read by the callback above
        if on == "vectors":
            norms = gradients.of_vectors(batch)
            norms[:, 0] = 0  # ROOT is no source
            targets = [_words(sentence) for sentence in sentences]
            groups = [[positions.relations(trees[index])] for index in group]
        elif not isinstance(network, TransitionNetwork):
            norms = gradients.of_arcs(batch)
            heads = [batch.heads[span] for span in batch.layout.spans()]
            targets = list(map(_arcs, sentences, heads))
            groups = list(map(positions.arc_positions, heads))
        else:
            steps = _Recorder(network.scorer(model.prepared_weights, batch))
            network.search.greedy(batch.layout, steps)
            owners, slots, actions, names = steps.by_sentence()
            norms = gradients.of_actions(batch, owners, slots, actions)
            cuts = np.cumsum(np.bincount(owners))[:-1]
            targets = [_actions(network, own) for own in np.split(actions, cuts)]
            groups = [[own] for own in np.split(names, cuts)]
        pieces = np.split(_shares(norms), np.cumsum(list(map(len, targets)))[:-1])
        for sentence, own, shares, layers in zip(sentences, targets, pieces, groups, strict=True):
            nodes = slice(len(sentence) + 1)
            yield Impacts(own, shares[:, nodes], [layer[:, nodes] for layer in layers])


def gradient_cost(sentences: Sequence[Sentence]) -> int:
    """Each word brings a target or two, and each target a pass over the sentence."""
    return sum(len(sentence) * (len(sentence) + 1) for sentence in sentences)


@dataclass
class _Recorder(Scorer):
    """Notes each configuration of a greedy parse, and the action taken in it."""

    scorer: SlotScorer
    steps: list[tuple[Ints, Ints, Ints, Names]] = field(default_factory=list)

    def scores(self, states: States) -> Floats:
        return self.scorer.scores(states)

    def advance(self, states: States, actions: Ints) -> None:
        slots = self.scorer.network.slots.nodes(states)
        names = positions.configuration_positions(states)
        self.steps.append((states.sentence, slots, actions, names))

    def by_sentence(self) -> tuple[Ints, Ints, Ints, Names]:
        owners, slots, actions, names = map(np.concatenate, zip(*self.steps, strict=True))
        order = np.argsort(owners, kind="stable")
        return owners[order], slots[order], actions[order], names[order]


def _shares(norms: Shares) -> Shares:
    if not np.isfinite(norms).all():
        raise ModelError("the model's gradients overflow, so it has no impact; train it anew")
    totals = norms.sum(axis=1, keepdims=True)
    return 100 * norms / np.where(totals, totals, 1)


def _words(sentence: Sentence) -> list[str]:
    return [f"{node} {form}" for node, form in enumerate(sentence.column(FORM), 1)]


def _arcs(sentence: Sentence, heads: Ints) -> list[str]:
    return [f"{head} → {word}" for head, word in zip(heads[1:], _words(sentence), strict=True)]


def _actions(network: TransitionNetwork[Any], actions: Ints) -> list[str]:
    system, labels = network.search.system, network.vocabulary.labels
    names = []
    for action in actions:
        move = _MOVES[system.move_of[action]]
        names.append(f"{move} {labels[system.label_of[action]]}" if system.is_arc[action] else move)
    return names
