"""The biaffine parser: cross-entropy on each word's head, label and tags."""

import math
from dataclasses import dataclass

import numpy as np

from bilstm_parser.arrays import NONE, Bools, Ints, Layout
from bilstm_parser.models.backend import Expression, columns, constant, dy, product
from bilstm_parser.models.encoder import Dropout, drop_by_sentence, encode
from bilstm_parser.models.examples import RELATED
from bilstm_parser.models.learner import Learner
from bilstm_parser.models.losses import FORBIDDEN, softmax_loss, total
from bilstm_parser.models.parameters import Parameters
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.parsers.biaffine import (
    IMITATED_VALUES,
    IMITATION,
    ROLES,
    BiaffineNetwork,
    distance_bins,
)
from bilstm_parser.vocabulary.vocabulary import ROOT, UNKNOWN

_IMITATION_WEIGHT = 6  # of a word's mean squared error, against its cross-entropies


@dataclass(frozen=True)
class BiaffineScorer:
    network: BiaffineNetwork
    parameters: Parameters

    def roles(self, vectors: Expression) -> dict[str, Expression]:
        return {role: dy.rectify(self.parameters.dense(role, vectors)) for role in ROLES}

    def arcs(self, roles: dict[str, Expression], layout: Layout) -> Expression:
        """A column of head scores for each node, with all sentences padded to one length."""
        count, nodes = len(layout.lengths), np.arange(layout.lengths.max() + 1)
        rows = layout.starts[:, None] + np.minimum(nodes, layout.lengths[:, None])

        def padded(vectors: Expression) -> Expression:
            return columns(vectors, rows.reshape(-1))

        def from_each(table: Expression, ids: Ints) -> Expression:
            """For each sentence, a matrix of the entries `ids[column, row]` of its columns."""
            (height, *width), _ = table.dim()
            by_sentence = dy.reshape(table, (height * math.prod(width) // count, count))
            chosen = dy.select_rows(by_sentence, ids.reshape(-1).tolist())
            return dy.reshape(chosen, ids.shape[::-1], batch_size=count)

        dependent, head = np.indices((len(nodes), len(nodes)))
        padding = nodes > layout.lengths[:, None]
        terms = [
            constant((dependent == head) * np.float32(FORBIDDEN)),
            from_each(constant(padding * np.float32(FORBIDDEN)), head),
        ]
        if self.network.config.distance:
            bins = distance_bins(dependent - head)
            for role, own in (("arcs.head", head), ("arcs.dependent", dependent)):
                by_bin = self.parameters.dense(f"{role}.distance", roles[role])
                (bin_count, *_), _ = by_bin.dim()
                terms.append(from_each(padded(by_bin), own * bin_count + bins))
        units = np.arange(self.network.config.hidden_dim)
        # Transposed, several times faster than by `dy.transpose`.
        heads = from_each(padded(roles["arcs.head"]), nodes * len(units) + units[:, None])
        dependents = padded(self.parameters.dense("arcs.biaffine", roles["arcs.dependent"]))
        dependents = dy.reshape(dependents, (len(units), len(nodes)), batch_size=count)
        scores = dy.affine_transform([dy.esum(terms), heads, dependents])
        return dy.reshape(scores, (len(nodes), rows.size))

    def labels(
        self, roles: dict[str, Expression], layout: Layout, words: Ints, heads: Ints
    ) -> Expression:
        head = columns(roles["labels.head"], layout.start_of[words] + heads)
        dependent = columns(roles["labels.dependent"], words)
        # A product for each third of the matrix costs less than joining the three vectors.
        thirds = np.arange(3 * self.network.config.label_dim).reshape(3, -1)
        terms = [self.parameters["labels.bias"]]
        for third, vectors in zip(
            thirds, (head, dependent, dy.cmult(head, dependent)), strict=True
        ):
            terms += [columns(self.parameters["labels.matrix"], third), vectors]
        scores = dy.affine_transform(terms)
        if not self.network.config.distance:
            return scores
        bins = distance_bins(layout.node_of[words] - heads)
        return scores + columns(self.parameters["labels.distance"], bins)


class BiaffineLearner(Learner[BiaffineNetwork]):
    def loss(self, batch: Batch, random: np.random.Generator) -> Expression | None:
        network, config, layout = self.network, self.network.config, batch.layout
        share = config.hide_tags if config.tag_dim else 1
        hidden = (random.random(len(layout.lengths)) < share)[layout.sentence_of]
        is_related = batch.tags == RELATED
        inputs = self.parameters.embed(self._with_gaps(batch, hidden & ~is_related, random))
        dropout = Dropout(config.input_dropout, config.dropout, config.recurrent_dropout)
        vectors = encode(network, self.parameters, inputs, network.reading(layout), dropout)
        vectors = drop_by_sentence(vectors, layout, config.dropout)
        return total(
            self._tree_loss(vectors, batch),
            self._tagging_loss(vectors, batch, hidden | is_related),
            self._imitation_loss(vectors, batch),
        )

    def _with_gaps(self, batch: Batch, hidden: Bools, random: np.random.Generator) -> Batch:
        """Without the hidden tags, and with some words and grams made unknown."""
        items = np.column_stack([batch.inputs["words"], batch.inputs["grams"]])
        dropped = random.random(items.shape) < self.network.config.gram_dropout
        items[dropped & (items != ROOT)] = UNKNOWN
        tags = np.where(hidden, batch.untagged().tags, batch.tags)
        return batch.with_inputs(words=items[:, 0], grams=items[:, 1:], tags=tags)

    def _tree_loss(self, vectors: Expression, batch: Batch) -> Expression | None:
        layout, attached = batch.layout, np.flatnonzero(batch.heads != NONE)
        if not len(attached):
            return None
        scorer = BiaffineScorer(self.network, self.parameters)
        rate = self.network.config.scorer_dropout
        roles = {
            role: drop_by_sentence(own, layout, rate) for role, own in scorer.roles(vectors).items()
        }
        labels = scorer.labels(roles, layout, attached, batch.heads[attached])
        heads = np.full((len(layout.lengths), layout.lengths.max() + 1), NONE)
        heads[layout.sentence_of, layout.node_of] = batch.heads
        return total(
            softmax_loss(scorer.arcs(roles, layout), heads.reshape(-1)),
            softmax_loss(labels, batch.labels[attached]),
        )

    def _tagging_loss(self, vectors: Expression, batch: Batch, hidden: Bools) -> Expression | None:
        """UPOS counts only where it was hidden, since a shown tag teaches only copying."""
        losses = [
            softmax_loss(
                self.parameters.dense(name, vectors),
                np.where(hidden, gold, NONE) if name == "upos" else gold,
            )
            for name, gold in batch.targets.items()
        ]
        loss = total(*losses)
        return None if loss is None else loss * self.network.config.tag_weight

    def _imitation_loss(self, vectors: Expression, batch: Batch) -> Expression | None:
        if batch.imitated is None:
            return None
        guesses = product(self.parameters[IMITATION], columns(vectors, batch.layout.word_rows))
        error = dy.squared_norm(guesses - constant(batch.imitated))
        return error * (_IMITATION_WEIGHT / IMITATED_VALUES)
