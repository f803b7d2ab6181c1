"""The Stack-LSTM parser (Dyer et al. 2015): cross-entropy of the oracle's actions.

The oracle fixes every push in advance, and compositions do not depend on LSTM states. So a batch
computes all compositions by height, and then each stack's states by depth.
"""

import numpy as np

from bilstm_parser.arrays import Bools, Ints
from bilstm_parser.models.backend import Expression, columns, drop_out, dy
from bilstm_parser.models.derivations import Derivations, Steps
from bilstm_parser.models.examples import Examples
from bilstm_parser.models.learner import Learner
from bilstm_parser.models.losses import cross_entropy
from bilstm_parser.models.recurrent import Level, unroll
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.parsers.stack_lstm import StackLstmNetwork
from bilstm_parser.runtime.parsers.stack_memory import STACKS, StackMemory


class Recorder:
    """A `Machine` that only notes what is to be computed."""

    def __init__(self, tokens: int) -> None:
        self.heights = [0] * tokens  # of each item
        self.compositions: list[tuple[int, int, int]] = []
        self.parents: dict[str, list[int]] = {stack: [0] for stack in STACKS}  # 0 is the guard
        self.items: dict[str, list[int]] = {stack: [] for stack in STACKS}

    def push(self, stack: str, parents: Ints, items: Ints) -> Ints:
        self.parents[stack] += parents.tolist()
        self.items[stack] += items.tolist()
        return np.arange(len(parents)) + len(self.parents[stack]) - len(parents)

    def compose(self, heads: Ints, dependents: Ints, actions: Ints) -> Ints:
        for parts in zip(heads.tolist(), dependents.tolist(), actions.tolist(), strict=True):
            self.compositions.append(parts)
            self.heights.append(1 + max(self.heights[parts[0]], self.heights[parts[1]]))
        return np.arange(len(heads)) + len(self.heights) - len(heads)

    def levels(self, stack: str) -> list[Level]:
        depths = [0]
        for parent in self.parents[stack][1:]:
            depths.append(depths[parent] + 1)
        groups, places = _grouped(np.array(depths))
        parents = np.array(self.parents[stack])
        return [Level(states, places[parents[states]]) for states in groups]


def _grouped(levels: Ints) -> tuple[list[Ints], Ints]:
    """The indices at each level, and the place of each index within its level."""
    groups = np.split(np.argsort(levels, kind="stable"), np.cumsum(np.bincount(levels))[:-1])
    places = np.empty_like(levels)
    for group in groups:
        places[group] = np.arange(len(group))
    return groups, places


class StackLstmLearner(Learner[StackLstmNetwork]):
    def prepare(self, examples: Examples) -> Bools:
        lazy = self.network.config.oracle == "lazy"
        self.derivations = Derivations(self.network.system, examples, lazy, lambda states: {})
        return self.derivations.learnable

    def loss(self, batch: Batch, random: np.random.Generator) -> Expression | None:
        scores, steps = self.scores(batch, self.network.config.dropout)
        return cross_entropy(scores, steps["action"], steps["legal"], self.network.system.move_of)

    def scores(self, batch: Batch, dropout: float = 0.0) -> tuple[Expression, Steps]:
        """A column for each of the oracle's steps."""
        network, parameters = self.network, self.parameters
        recorder, states = Recorder(batch.layout.size), network.system.initial(batch.layout)
        memory = StackMemory(network.system, recorder, network.config.composition)
        memory.start(states)
        steps = self.derivations.replay(
            batch,
            lambda now: dict(zip(STACKS, memory.tops(now), strict=True)),
            memory.advance,
            states,
        )
        embedded = drop_out(parameters.embed(batch), dropout)
        items = self._items(dy.rectify(parameters.dense("token", embedded)), recorder)
        summaries = []
        for stack in STACKS:
            pushed = np.array(recorder.items[stack])
            inputs = (
                parameters.look_up("actions", pushed)
                if stack == "history"
                else columns(items, pushed)
            )
            outputs = dy.concatenate_cols([parameters[f"{stack}.guard"], inputs])
            levels = recorder.levels(stack)
            for name in network.layers(stack):
                outputs = unroll(parameters, network.config.cell, outputs, {name: levels})
            summaries.append(columns(outputs, steps[stack]))
        state = dy.rectify(parameters.dense("state", drop_out(dy.concatenate(summaries), dropout)))
        return parameters.dense("output", state), steps

    def _items(self, tokens: Expression, recorder: Recorder) -> Expression:
        """A column for each token, then for each composed tree."""
        heights = np.array(recorder.heights)
        groups, places = _grouped(heights)
        by_height = [tokens]

        def gather(items: Ints) -> Expression:
            present = np.unique(heights[items])
            found = [columns(by_height[h], places[items[heights[items] == h]]) for h in present]
            order = np.argsort(np.argsort(heights[items], kind="stable"))
            return columns(dy.concatenate_cols(found), order)

        compositions = np.array(recorder.compositions)
        for group in groups[1:]:
            heads, dependents, actions = compositions[group - len(groups[0])].T
            relations = self.parameters.look_up("relations", actions)
            joined = dy.concatenate([gather(heads), gather(dependents), relations])
            by_height.append(dy.tanh(self.parameters.dense("composition", joined)))
        return gather(np.arange(len(heights)))
