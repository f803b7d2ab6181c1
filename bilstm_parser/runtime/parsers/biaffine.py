"""The biaffine parser (Dozat & Manning 2017), which also tags and knows how sure it is."""

import math
from typing import NamedTuple

import numpy as np

from bilstm_parser import decoders, native
from bilstm_parser.arrays import NONE, Floats, Ints, Layout, where
from bilstm_parser.config import BiaffineConfig
from bilstm_parser.runtime.arc_scores import ArcScores
from bilstm_parser.runtime.batches import Batch, group_by_size
from bilstm_parser.runtime.calibration import Choices, best_log_temperature
from bilstm_parser.runtime.layers.bilstm import BilstmNetwork
from bilstm_parser.runtime.layers.quantized import QuantizableInputs
from bilstm_parser.runtime.network import Prediction
from bilstm_parser.runtime.weights import Spec, Specs, Weights, dense, dense_specs
from bilstm_parser.transitions.system import Trees
from bilstm_parser.ud.repair import Analysis, LabelScorer, Repairer, Scores
from bilstm_parser.vocabulary.vocabulary import RESERVED, Vocabulary

ROLES = ("arcs.head", "arcs.dependent", "labels.head", "labels.dependent")
TEMPERATURES = "log_temperatures"  # of heads and of labels
IMITATION = "imitation"  # from a word's vector to the targets of training/imitation.py
IMITATED_VALUES = 128
# Fine-tuning starts a new label or tag as a near copy of an old one, which 8 bits would confuse.
_NEVER_QUANTIZED = "labels.matrix", "upos."
_DISTANCE_STEPS = np.array([1, 2, 3, 4, 5, 7, 10, 15, 25])
_DISTANCES = 2 * len(_DISTANCE_STEPS) + 1
_EMBEDDING_BOUND = 0.03  # small, since a rare item keeps most of its initial noise
_CALIBRATION_ROWS = 10_000


def distance_bins(offsets: Ints) -> Ints:
    """For d - h. Longer distances share wider bins."""
    steps = np.searchsorted(_DISTANCE_STEPS, abs(offsets), side="right")
    return len(_DISTANCE_STEPS) + np.sign(offsets) * steps


class _Parse(NamedTuple):
    prediction: Prediction
    arc_scores: ArcScores
    label_scores: Floats  # for each word
    vectors: QuantizableInputs
    roles: dict[str, Floats]


class BiaffineNetwork(BilstmNetwork[BiaffineConfig]):
    batch_rows = 2048
    has_missing = False

    def __init__(self, config: BiaffineConfig, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary)
        self.cell = config.cell
        self.residual = config.residual
        self.crossing_cost = decoders.CROSSING_COSTS.get(
            config.decoder, _crossing_cost(vocabulary.crossing_share)
        )
        self._repairer = Repairer(vocabulary, self.crossing_cost)

    def specs(self) -> Specs:
        config, vocabulary, specs = self.config, self.vocabulary, super().specs()
        specs["grams"] = specs.pop("grams")  # this order decides which random values each gets
        for name in ("words", "grams"):
            specs[name] = specs[name]._replace(bound=_EMBEDDING_BOUND)
        for role in ROLES:
            width = config.hidden_dim if role.startswith("arcs") else config.label_dim
            specs |= dense_specs(role, self.width, width)
        scorers = {"arcs.biaffine": (config.hidden_dim, config.hidden_dim)}
        scorers["labels"] = (3 * config.label_dim, len(vocabulary.labels))
        if config.distance:
            scorers["arcs.head.distance"] = (config.hidden_dim, _DISTANCES)
            scorers["arcs.dependent.distance"] = (config.hidden_dim, _DISTANCES)
            specs["labels.distance"] = Spec((_DISTANCES, len(vocabulary.labels)), 0)
        for head in vocabulary.column_heads:
            scorers[head.name] = (self.width, len(head.classes))
        for name, shape in scorers.items():
            specs |= {f"{name}.matrix": Spec(shape, 0), f"{name}.bias": Spec(shape[1:], 0)}
        if config.imitate:
            specs[IMITATION] = Spec((self.width, IMITATED_VALUES), 0)
        return specs

    def untrained_shapes(self) -> dict[str, tuple[int, ...]]:
        return super().untrained_shapes() | {TEMPERATURES: (2,)}

    def large_matrices(self) -> list[str]:
        matrices = [name for name in self.specs() if name.endswith(".matrix")]
        scorers = [name for name in matrices if not name.startswith(("lstm.", *_NEVER_QUANTIZED))]
        return super().large_matrices() + scorers

    def parse(self, weights: Weights, batch: Batch, beam: int) -> Trees:
        return self._parse(weights, batch).prediction[:2]

    def predict(
        self, weights: Weights, batch: Batch, beam: int, confidence: bool, all_columns: bool = False
    ) -> Prediction:
        parse = self._parse(weights, batch, all_columns)
        if not confidence:
            return parse.prediction
        return parse.prediction._replace(probabilities=self._probabilities(weights, parse, batch))

    def review(
        self, weights: Weights, batch: Batch
    ) -> tuple[Prediction, Floats, QuantizableInputs]:
        """A prediction with confidence, that in the batch's own arcs, and the rows' vectors."""
        parse, layout, words = self._parse(weights, batch), batch.layout, batch.layout.word_rows
        differing = where(parse.prediction.heads[words] != batch.heads[words])
        others, label_scores = words[differing], parse.label_scores.copy()
        label_scores[differing] = self.label_scores(
            weights, parse.roles, layout, others, batch.heads[others]
        )
        given = parse._replace(
            prediction=Prediction(batch.heads, batch.labels), label_scores=label_scores
        )
        own, of_given = (self._probabilities(weights, each, batch) for each in (parse, given))
        return parse.prediction._replace(probabilities=own), of_given, parse.vectors

    def calibrated(self, weights: Weights, dev: Batch) -> Weights:
        sizes, prepared, losses = dev.layout.lengths + 1, self.prepare(weights), []
        sample = np.arange(0, len(sizes), -(-dev.layout.size // _CALIBRATION_ROWS))
        for group in group_by_size(sizes[sample], self.batch_rows):
            batch = dev.select(sample[group]).untagged()
            parse, words = self._parse(prepared, batch), batch.layout.word_rows
            heads, labels = self._choices(parse, batch)
            gold_heads, gold_labels = batch.heads[words], batch.labels[words]
            attached = heads.chosen == gold_heads
            losses.append(
                [
                    heads.log_losses(attached, gold_heads != NONE),
                    labels.log_losses(
                        labels.chosen == gold_labels, attached & (gold_labels != NONE)
                    ),
                ]
            )
        temperatures = list(map(best_log_temperature, np.sum(losses, axis=0)))
        # Rounded, so that a model stored in 16 bits loses nothing.
        return {**weights, TEMPERATURES: np.array(temperatures, np.float16).astype(np.float32)}

    def roles(self, weights: Weights, vectors: Floats | QuantizableInputs) -> dict[str, Floats]:
        return {role: dense(weights, role, vectors, rectified=True) for role in ROLES}

    def arc_scores(self, weights: Weights, roles: dict[str, Floats], layout: Layout) -> ArcScores:
        head = roles["arcs.head"]
        shared = {role: QuantizableInputs(roles[role]) for role in ("arcs.head", "arcs.dependent")}
        dependent = dense(weights, "arcs.biaffine", shared["arcs.dependent"])
        by_head, by_dependent = (
            dense(weights, f"{role}.distance", shared[role])
            if self.config.distance
            else np.zeros((len(head), _DISTANCES), np.float32)
            for role in shared
        )
        reach = int(layout.lengths.max())
        bins = distance_bins(np.arange(-reach, reach + 1))
        scores = np.empty(np.square(layout.lengths + 1).sum(), np.float32)
        native.score_biaffine(head, dependent, by_head, by_dependent, bins, layout.lengths, scores)
        return ArcScores(layout, scores)

    def label_scores(
        self, weights: Weights, roles: dict[str, Floats], layout: Layout, words: Ints, heads: Ints
    ) -> Floats:
        """[word, label]. The bilinear term is diagonal: a full one costs as much as a layer."""
        scores = np.empty((len(words), len(self.vocabulary.labels)), np.float32)
        labeller = self._labeller(weights, roles, layout)
        native.score_labels(labeller, layout.start_of[words] + heads, words, scores)
        return scores

    def _parse(self, weights: Weights, batch: Batch, all_columns: bool = False) -> _Parse:
        layout, words, vocabulary = batch.layout, batch.layout.word_rows, self.vocabulary
        vectors = QuantizableInputs(self.encode(weights, batch, self.reading(layout)))
        no_tags = np.zeros((layout.size, 1), np.float32)
        tag_scores = dense(weights, "upos", vectors) if vocabulary.tags else no_tags
        tags = tag_scores.argmax(axis=1)
        roles = self.roles(weights, vectors)
        arc_scores = self.arc_scores(weights, roles, layout)
        heads = arc_scores.best_trees(batch.fixed, vocabulary.single_root, self.crossing_cost)
        labels = np.full(layout.size, NONE, np.int64)
        label_scores = self.label_scores(weights, roles, layout, words, heads[words])
        labels[words] = vocabulary.best_labels(label_scores, heads[words])
        if batch.constraints:
            scores = Scores(tuple(arc_scores), self._labeller(weights, roles, layout), tag_scores)
            analysis = Analysis(heads, labels, tags, label_scores)
            self._repairer.repair(analysis, layout, scores, batch.constraints, batch.fixed)
        tags = np.where(batch.tags >= RESERVED, batch.tags - RESERVED, tags)  # a given one wins
        classes = {"upos": tags} if vocabulary.tags else {}
        for head in vocabulary.column_heads:
            if all_columns and head.name in vocabulary.auxiliary:
                classes[head.name] = head.best(dense(weights, head.name, vectors), tags)
        return _Parse(Prediction(heads, labels, classes), arc_scores, label_scores, vectors, roles)

    def _labeller(self, weights: Weights, roles: dict[str, Floats], layout: Layout) -> LabelScorer:
        bias, reach = weights["labels.bias"], int(layout.lengths.max())
        return LabelScorer(
            head=roles["labels.head"],
            dependent=roles["labels.dependent"],
            matrix=weights["labels.matrix"],
            bias=bias,
            distance=weights.get("labels.distance", np.zeros((_DISTANCES, len(bias)), np.float32)),
            bins=distance_bins(np.arange(-reach, reach + 1)),
        )

    def _probabilities(self, weights: Weights, parse: _Parse, batch: Batch) -> Floats:
        probabilities = np.ones((batch.layout.size, 2), np.float32)  # [row, (head, label)]
        for kind, choices in enumerate(self._choices(parse, batch)):
            own = choices.probabilities(weights[TEMPERATURES][kind])
            probabilities[batch.layout.word_rows, kind] = own
        return probabilities

    def _choices(self, parse: _Parse, batch: Batch) -> tuple[Choices, Choices]:
        """Of each word's head, and of its label under that head."""
        layout, words = batch.layout, batch.layout.word_rows
        heads, labels = parse.prediction.heads[words], parse.prediction.labels[words]
        arcs = parse.arc_scores.head_options(batch.fixed, self.vocabulary.single_root)
        fitting = self.vocabulary.allowed_labels[(heads == 0).astype(np.int64)]
        allowed = np.where(fitting, parse.label_scores, -np.inf)
        return (
            Choices(arcs, layout.lengths[layout.sentence_of[words]] + 1, heads),
            Choices(allowed.reshape(-1), np.full(len(words), allowed.shape[1]), labels),
        )


def _crossing_cost(share: float) -> float:
    """The log odds against a non-projective sentence, which the arc scores know little of."""
    return math.log(max(1, (1 - share) / share)) if share else math.inf
