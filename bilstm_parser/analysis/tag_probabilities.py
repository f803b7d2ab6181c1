"""How probable a network finds a document's UPOS, XPOS and FEATS, from its word forms alone."""

from typing import NamedTuple

import numpy as np

from bilstm_parser.arrays import NONE, Floats
from bilstm_parser.document.column import Column
from bilstm_parser.document.document import Document
from bilstm_parser.runtime.batches import Batch, group_by_size
from bilstm_parser.runtime.parsers.biaffine import BiaffineNetwork
from bilstm_parser.runtime.weights import dense
from bilstm_parser.stored.model import Model


class TagProbabilities(NamedTuple):
    """For each word. XPOS and FEATS are among those that fit the document's own UPOS."""

    of_given: Floats
    best: Column
    of_best: Floats


def tag_probabilities(document: Document, model: Model) -> dict[str, TagProbabilities]:
    """For each column that the network predicts."""
    network, heads = model.network, model.vocabulary.column_heads
    if not isinstance(network, BiaffineNetwork) or not document.size:
        return {}
    weights, whole = model.prepared("float32"), Batch.of(document, network.inputs).untagged()
    layout = whole.layout
    given = {head.name: layout.with_roots(head.targets(document)) for head in heads}
    upos = given.get("upos", np.full(layout.size, NONE))
    best = {name: np.zeros(layout.size, np.int64) for name in given}
    found = {name: np.zeros((2, layout.size), np.float32) for name in given}  # given and best
    for group in group_by_size(network.sizes(layout.lengths), network.batch_rows):
        batch = whole.select(group)
        rows = batch.layout.rows_in(layout, group)
        vectors = network.encode(weights, batch, network.reading(batch.layout))
        for head in heads:
            scores, tags = dense(weights, head.name, vectors), upos[rows, None]
            if head.name != "upos":
                scores = np.where(head.fitting[upos[rows]] | (tags == NONE), scores, -np.inf)
            best[head.name][rows] = scores.argmax(axis=1)
            odds = np.exp(scores - scores.max(axis=1, keepdims=True))
            classes = given[head.name][rows]
            of_given = np.where(classes == NONE, 0, odds[np.arange(len(rows)), classes])
            found[head.name][:, rows] = np.stack([of_given, odds.max(axis=1)]) / odds.sum(axis=1)
    words = layout.word_rows
    return {
        head.name: TagProbabilities(
            found[head.name][0, words],
            Column(head.classes, best[head.name][words]),
            found[head.name][1, words],
        )
        for head in heads
    }
