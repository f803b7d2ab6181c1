"""The gradients behind impact (Falenska & Kuhn 2019): how strongly each input moves a scalar.

Each scalar gets its own copy of its sentence. The copies share no input node, so one backward
pass from the sum of the scalars gives the gradients of them all.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import Ints, Layout, rows_of
from bilstm_parser.models.backend import Expression, columns, dy, entries, using_dynet
from bilstm_parser.models.biaffine import BiaffineScorer
from bilstm_parser.models.encoder import encode
from bilstm_parser.models.graph import PartMlp
from bilstm_parser.models.mlp import SlotMlp
from bilstm_parser.models.parameters import Parameters
from bilstm_parser.runtime.batches import Batch, group_by_size
from bilstm_parser.runtime.layers.bilstm import BilstmNetwork
from bilstm_parser.runtime.layers.reading import Reading
from bilstm_parser.runtime.parsers.biaffine import BiaffineNetwork
from bilstm_parser.runtime.parsers.graph import GraphNetwork
from bilstm_parser.runtime.parsers.transition import TransitionNetwork
from bilstm_parser.runtime.weights import Weights

Norms = NDArray[np.float64]  # [scalar, node], zero past the end of the sentence
# From the copies' vectors and layout, and the scalars that they serve, to those scalars.
_Scalars = Callable[[Expression, Layout, Ints], Expression]

_PASS_ROWS = 1024


class Gradients:
    """The L2 norm of the gradient at each node's input vector, on a copy of the weights."""

    def __init__(
        self, network: BilstmNetwork[Any], weights: Weights, advance: Callable[[float], None]
    ) -> None:
        """`advance` hears what share of a call each pass has done."""
        self._network = network
        self._parameters = Parameters(network.specs(), weights)
        self._advance = advance

    def of_vectors(self, batch: Batch) -> Norms:
        """For each word, of the sum of its BiLSTM vector."""
        words = batch.layout.word_rows

        def scalars(vectors: Expression, copies: Layout, chosen: Ints) -> Expression:
            return columns(vectors, copies.starts + batch.layout.node_of[words[chosen]])

        return self._norms(batch, batch.layout.sentence_of[words], scalars)

    def of_arcs(self, batch: Batch) -> Norms:
        """For each word, of the score of its arc, or sibling part, in the tree `batch.heads`."""
        network, layout, words = self._network, batch.layout, batch.layout.word_rows
        if isinstance(network, BiaffineNetwork):
            return self._of_biaffine_arcs(BiaffineScorer(network, self._parameters), batch)
        assert isinstance(network, GraphNetwork)
        siblings = network.siblings(layout, batch.heads)

        def scalars(vectors: Expression, copies: Layout, chosen: Ints) -> Expression:
            own = words[chosen]
            nodes, heads = layout.node_of[own], batch.heads[own]
            rows = network.slot_rows("arcs", copies, copies.starts + nodes, heads, siblings[own])
            mlp = PartMlp(network, self._parameters, "arcs", vectors, copies)
            return mlp.scores(rows, nodes - heads)

        return self._norms(batch, layout.sentence_of[words], scalars)

    def _of_biaffine_arcs(self, scorer: BiaffineScorer, batch: Batch) -> Norms:
        layout, words = batch.layout, batch.layout.word_rows

        def scalars(vectors: Expression, copies: Layout, chosen: Ints) -> Expression:
            own = words[chosen]
            places = np.arange(len(own)) * (copies.lengths.max() + 1) + layout.node_of[own]
            return entries(scorer.arcs(scorer.roles(vectors), copies), places, batch.heads[own])

        return self._norms(batch, layout.sentence_of[words], scalars)

    def of_actions(self, batch: Batch, sentences: Ints, slots: Ints, actions: Ints) -> Norms:
        """For each step, of the score of its action, given the nodes [step, slot]."""
        network = self._network
        assert isinstance(network, TransitionNetwork)

        def scalars(vectors: Expression, copies: Layout, chosen: Ints) -> Expression:
            rows, terms = rows_of(slots[chosen], copies.starts[:, None]), []
            for name, outputs in network.outputs.items():
                scores = SlotMlp(self._parameters, name, vectors).scores(rows)
                terms.append(entries(scores, np.arange(len(rows)), outputs[actions[chosen]]))
            return dy.esum(terms)

        return self._norms(batch, sentences, scalars)

    def _norms(self, batch: Batch, sentences: Ints, scalars: _Scalars) -> Norms:
        sizes = batch.layout.lengths[sentences] + 1
        norms = np.zeros((len(sentences), sizes.max()))
        for chosen in group_by_size(sizes, _PASS_ROWS):
            copies = batch.select(sentences[chosen])
            layout = copies.layout
            with using_dynet():
                self._parameters.new_graph()
                inputs = self._parameters.embed(copies)
                reading = Reading(layout, self._network.root_last)
                vectors = encode(self._network, self._parameters, inputs, reading)
                total = dy.sum_elems(scalars(vectors, layout, chosen))
                total.forward()
                total.backward()
                gradient = inputs.gradient()
            norms[chosen[layout.sentence_of], layout.node_of] = np.linalg.norm(gradient, axis=0)
            self._advance(layout.size / sizes.sum())
        return norms
