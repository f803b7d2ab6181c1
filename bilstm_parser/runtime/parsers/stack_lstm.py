"""The Stack-LSTM parser of Dyer et al. 2015."""

import numpy as np

from bilstm_parser.arrays import Floats, Ints
from bilstm_parser.config import StackLstmConfig
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.layers.cells import GATES, cell_specs, join_gates
from bilstm_parser.runtime.network import Network, embed
from bilstm_parser.runtime.parsers.search import Scorer, Search
from bilstm_parser.runtime.parsers.stack_memory import STACKS, StackMemory
from bilstm_parser.runtime.weights import Specs, Weights, dense, dense_specs, table, vector
from bilstm_parser.transitions.arc_standard import ArcStandard
from bilstm_parser.transitions.states import States
from bilstm_parser.transitions.system import Trees
from bilstm_parser.vocabulary.vocabulary import Vocabulary


class StackLstmNetwork(Network[StackLstmConfig]):
    system: ArcStandard

    def __init__(self, config: StackLstmConfig, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary)
        labels = len(vocabulary.labels)
        self.system = ArcStandard(labels, vocabulary.single_root, swap=True, root_last=True)
        self.search = Search(self.system, vocabulary)

    def layers(self, stack: str) -> list[str]:
        return [f"{stack}.{layer}" for layer in range(self.config.lstm_layers)]

    def specs(self) -> Specs:
        config, actions, width = self.config, len(self.system.move_of), self.config.hidden_dim
        specs = self.input_specs()
        specs["actions"] = table(actions, config.action_dim)
        specs |= dense_specs("token", self.input_width, width)
        if config.composition:
            specs["relations"] = table(actions, config.relation_dim)
            specs |= dense_specs("composition", 2 * width + config.relation_dim, width)
        for stack in STACKS:
            inputs = config.action_dim if stack == "history" else width
            specs[f"{stack}.guard"] = vector(inputs)
            for name in self.layers(stack):
                specs |= cell_specs(name, config.cell, inputs, config.lstm_dim)
                inputs = config.lstm_dim
        specs |= dense_specs("state", len(STACKS) * config.lstm_dim, width)
        return specs | dense_specs("output", width, actions)

    def prepare(self, weights: Weights) -> Weights:
        prepared = dict(weights)
        for stack in STACKS:
            for name in self.layers(stack):
                prepared |= join_gates(weights, name, self.config.cell)
        return prepared

    def parse(self, weights: Weights, batch: Batch, beam: int) -> Trees:
        return self.search.run(batch.layout, self.scorer(weights, batch), beam)

    def scorer(self, weights: Weights, batch: Batch) -> "StackScorer":
        return StackScorer(self, weights, batch)


class Pool:
    """Rows that are added and never changed."""

    def __init__(self, first: Floats) -> None:
        self.rows = first
        self._count = len(first)

    def add(self, rows: Floats) -> Ints:
        start, self._count = self._count, self._count + len(rows)
        if self._count > len(self.rows):
            grown = np.empty((2 * self._count, *self.rows.shape[1:]), np.float32)
            grown[:start] = self.rows[:start]
            self.rows = grown
        self.rows[start : self._count] = rows
        return np.arange(start, self._count)


class StackLstm:
    """All states that one stack has had, as [state, layer, (hidden, cell), unit]."""

    def __init__(self, network: StackLstmNetwork, weights: Weights, stack: str) -> None:
        self.weights = weights
        self.cell = network.config.cell
        self.layers = network.layers(stack)
        empty = np.zeros((1, len(self.layers), 2, network.config.lstm_dim), np.float32)
        self.states = Pool(self._step(empty, weights[f"{stack}.guard"][None]))

    def push(self, parents: Ints, inputs: Floats) -> Ints:
        return self.states.add(self._step(self.states.rows[parents], inputs))

    def summary(self, states: Ints) -> Floats:
        return self.states.rows[states, -1, 0]

    def _step(self, states: Floats, inputs: Floats) -> Floats:
        for layer, name in enumerate(self.layers):
            hidden, cell = states[:, layer, 0], states[:, layer, 1]
            joined = dense(self.weights, name, inputs) + hidden @ self.weights[f"{name}.recurrent"]
            names = GATES[self.cell]
            sums = dict(zip(names, np.split(joined, len(names), axis=1), strict=True))
            inputs = np.tanh(sums["candidate"])
            if self.cell != "simple":
                write = self._gate(name, "input", sums, cell)
                keep = self._gate(name, "forget", sums, cell) if "forget" in sums else 1 - write
                cell[:] = keep * cell + write * inputs
                inputs = self._gate(name, "output", sums, cell) * np.tanh(cell)
            hidden[:] = inputs
        return states

    def _gate(self, name: str, gate: str, sums: dict[str, Floats], cell: Floats) -> Floats:
        total = sums[gate] + cell @ self.weights[f"{name}.{gate}.peephole"]
        return np.asarray(0.5 + 0.5 * np.tanh(0.5 * total))  # a sigmoid that cannot overflow


class StackScorer(Scorer):
    def __init__(self, network: StackLstmNetwork, weights: Weights, batch: Batch) -> None:
        self.weights = weights
        self.system = network.system
        self.composition = network.config.composition
        self.items = Pool(np.maximum(dense(weights, "token", embed(weights, batch)), 0))
        self.stacks = {stack: StackLstm(network, weights, stack) for stack in STACKS}

    @property
    def _memory(self) -> StackMemory:
        # Not kept: the cycle would hold each batch's states until a garbage collection.
        return StackMemory(self.system, self, self.composition)

    def start(self, states: States) -> None:
        self._memory.start(states)

    def advance(self, states: States, actions: Ints) -> None:
        self._memory.advance(states, actions)

    def scores(self, states: States) -> Floats:
        tops = zip(self.stacks.values(), StackMemory.tops(states), strict=True)
        summaries = np.concatenate([stack.summary(top) for stack, top in tops], axis=1)
        return dense(self.weights, "output", np.maximum(dense(self.weights, "state", summaries), 0))

    def push(self, stack: str, parents: Ints, items: Ints) -> Ints:
        inputs = self.weights["actions"] if stack == "history" else self.items.rows
        return self.stacks[stack].push(parents, inputs[items])

    def compose(self, heads: Ints, dependents: Ints, actions: Ints) -> Ints:
        items = self.items.rows
        joined = np.hstack([items[heads], items[dependents], self.weights["relations"][actions]])
        return self.items.add(np.tanh(dense(self.weights, "composition", joined)))
