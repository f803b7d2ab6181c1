"""The feed-forward parser of Chen & Manning 2014."""

import numpy as np

from bilstm_parser import native
from bilstm_parser.arrays import NONE, Floats, Ints, rows_of
from bilstm_parser.config import ChenManningConfig
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.layers.mlp import slot_cells
from bilstm_parser.runtime.network import Network
from bilstm_parser.runtime.parsers.search import Scorer, Search
from bilstm_parser.runtime.weights import VECTORS, Spec, Specs, Weights
from bilstm_parser.transitions.arc_standard import ArcStandard
from bilstm_parser.transitions.slots import Slots
from bilstm_parser.transitions.states import States
from bilstm_parser.transitions.system import Trees
from bilstm_parser.vocabulary.vocabulary import MISSING, RESERVED, Vocabulary

_INITIAL_BOUND = 0.01
_MOST_PRECOMPUTED_VALUES = 1 << 26


class ChenManningNetwork(Network[ChenManningConfig]):
    system: ArcStandard
    batch_rows = 8192

    def __init__(self, config: ChenManningConfig, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary)
        labels = len(vocabulary.labels)
        self.system = ArcStandard(labels, vocabulary.single_root, swap=False, root_last=False)
        self.search = Search(self.system, vocabulary)
        self.slots = Slots.named(config.features, either_side=False, stand_in=False)
        self._children = [i for i, slot in enumerate(self.slots.slots) if slot.path]
        # A word's row is added to its pretrained vector, so the two are equally wide.
        word_width = vocabulary.vector_dim or config.word_dim
        kinds = {  # rows, width, slots. The last label row is for a missing child.
            "words": (RESERVED + len(vocabulary.words), word_width, len(self.slots)),
            "tags": (RESERVED + len(vocabulary.tags), config.tag_dim, len(self.slots)),
            "labels": (labels + 1, config.label_dim, len(self._children)),
        }
        self.kinds = {kind: sizes for kind, sizes in kinds.items() if all(sizes)}

    def specs(self) -> Specs:
        hidden = self.config.hidden_dim
        specs = {
            "bias": Spec((hidden,), _INITIAL_BOUND),
            "output": Spec((hidden, len(self.system.move_of)), _INITIAL_BOUND),
        }
        for kind, (rows, width, slots) in self.kinds.items():
            specs[kind] = Spec((rows, width), _INITIAL_BOUND, sparse=True)
            specs[f"{kind}.slots"] = Spec((width, slots * hidden), _INITIAL_BOUND)
        return specs

    def prepare(self, weights: Weights) -> Weights:
        """Pre-compute the hidden-layer products of all tags and labels and the commonest words."""
        most = _MOST_PRECOMPUTED_VALUES // weights["words.slots"].shape[1]
        common = self.vocabulary.words.hashes[: min(self.config.precomputed_words, most)]
        vectors = np.pad(self.vocabulary.vector_words.find(common) + 1, (RESERVED, 0))
        rows = {kind: weights[kind] for kind in self.kinds}
        rows["words"] = word_rows(weights, np.arange(len(vectors)), vectors)
        products = {f"{kind}.products": rows[kind] @ weights[f"{kind}.slots"] for kind in rows}
        return {**weights, **products, "words.vector_ids": vectors}

    def parse(self, weights: Weights, batch: Batch, beam: int) -> Trees:
        return self.search.run(batch.layout, self.scorer(weights, batch), beam)

    def scorer(self, weights: Weights, batch: Batch) -> "FeedForwardScorer":
        return FeedForwardScorer(self, weights, batch)

    def features(self, states: States) -> tuple[Ints, Ints]:
        """The node in each slot, and the label in each child slot; NONE where there is none."""
        nodes = self.slots.nodes(states)
        return nodes, states.labels[states.rows[:, None], nodes[:, self._children]]


def word_rows(weights: Weights, words: Ints, vectors: Ints) -> Floats:
    rows = weights["words"][words]
    return rows + weights[VECTORS][vectors] if VECTORS in weights else rows


def vector_ids(batch: Batch) -> Ints:
    """With one more entry, for row NONE."""
    return np.append(batch.inputs.get(VECTORS, np.zeros(batch.layout.size, np.int64)), 0)


class FeedForwardScorer(Scorer):
    def __init__(self, network: ChenManningNetwork, weights: Weights, batch: Batch) -> None:
        self.network = network
        self.weights = weights
        # One more entry, for row NONE.
        words, vectors = np.append(batch.inputs["words"], MISSING), vector_ids(batch)
        usual_vectors = weights["words.vector_ids"]
        known = words < len(usual_vectors)
        known[known] = usual_vectors[words[known]] == vectors[known]
        pairs, rare = np.unique(words[~known] << 32 | vectors[~known], return_inverse=True)
        self.rare = word_rows(weights, pairs >> 32, pairs & 0xFFFFFFFF) @ weights["words.slots"]
        self.common_ids = np.where(known, words, NONE)
        self.rare_ids = np.full_like(words, NONE)
        self.rare_ids[~known] = rare
        self.tags = np.append(batch.tags, MISSING)

    def scores(self, states: States) -> Floats:
        nodes, labels = self.network.features(states)
        rows, weights = rows_of(nodes, states.start[:, None]), self.weights
        hidden = np.tile(weights["bias"], (len(states), 1))
        _add(hidden, weights["words.products"], self.common_ids[rows])
        _add(hidden, self.rare, self.rare_ids[rows])
        if "tags" in weights:
            _add(hidden, weights["tags.products"], self.tags[rows])
        if "labels" in weights:
            _add(hidden, weights["labels.products"], labels % len(weights["labels"]))
        return (hidden * hidden * hidden) @ weights["output"]


def _add(hidden: Floats, products: Floats, ids: Ints) -> None:
    """Add the product of each [row, slot] item; NONE adds nothing."""
    if len(products):
        cells = np.where(ids == NONE, NONE, slot_cells(ids, len(products), ids.shape[1]))
        native.add_rows(products.reshape(-1, hidden.shape[1]), np.ascontiguousarray(cells), hidden)
