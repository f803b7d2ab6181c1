"""What a biaffine model makes of an annotated document, from one pass of its network."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from bilstm_parser.arrays import NONE, Floats, Ints, where
from bilstm_parser.decoders import best_in_mask
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import BLANK, DEPREL, FORM
from bilstm_parser.pipeline.corrected_tags import corrected_prediction
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.prediction import (
    counts_of,
    encode,
    in_batches,
    joined_predictions,
    predict,
)
from bilstm_parser.pipeline.step import Tally
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.calibration import Choices
from bilstm_parser.runtime.layers.quantized import QuantizableInputs
from bilstm_parser.runtime.parsers.biaffine import BiaffineNetwork
from bilstm_parser.runtime.weights import dense
from bilstm_parser.vocabulary.column_heads import ColumnHead


class TagReview(NamedTuple):
    """From the word forms alone. Where the best class is the given one, both have 1."""

    best: Ints
    of_given: Floats
    of_best: Floats

    def select(self, rows: Ints) -> "TagReview":
        return TagReview(self.best[rows], self.of_given[rows], self.of_best[rows])


class Review(NamedTuple):
    """For each word."""

    of_head: Floats  # the probability of its HEAD. What is _ costs nothing
    of_label: Floats  # that of its DEPREL, under this head
    heads: Ints  # the model's own
    labels: Ints
    confidence: Floats  # [word, (head, label)], in the model's own
    tags: dict[str, TagReview]  # XPOS and FEATS are among those that fit the document's UPOS


def review(pipeline: Pipeline, document: Document, columns: Collection[str] = ()) -> Review:
    """The document's HEADs must name its words, and the pipeline must give confidence."""
    model, options, vocabulary = pipeline.model, pipeline.options, pipeline.model.vocabulary
    network, weights = model.network, model.prepared(options.precision)
    assert isinstance(network, BiaffineNetwork)
    pipeline.checked_heads(document)
    gold = encode(document, model, options).with_gold(document, vocabulary)
    whole = replace(gold, heads=gold.heads.clip(0), labels=gold.labels.clip(0))
    size, words = whole.layout.size, whole.layout.word_rows
    column_heads = [head for head in vocabulary.column_heads if head.name in columns]
    tags = {
        head.name: TagReview(np.zeros(size, np.int64), *np.ones((2, size), np.float32))
        for head in column_heads
    }
    of_annotation, parts = np.empty((size, 2), np.float32), []
    with np.errstate(all="ignore"):
        for rows, batch in in_batches(whole, model, options):
            prediction, of_annotation[rows], vectors = network.review(weights, batch)
            parts.append((rows, prediction))
            if column_heads and options.tags != "predicted":
                reading = network.reading(batch.layout)
                vectors = QuantizableInputs(network.encode(weights, batch.untagged(), reading))
            for head in column_heads:
                _review_tags(head, dense(weights, head.name, vectors), batch, rows, tags[head.name])
    again = partial(predict, model=model, options=options)
    found = joined_predictions(parts)
    found = corrected_prediction(found, whole, document.read(FORM), vocabulary, again)
    assert found.probabilities is not None
    document.work = counts_of(document, whole, model, options)
    tally = Tally(logs=not pipeline.quiet)
    tally.add(document)
    tally.finish(pipeline)
    of_head, of_label = of_annotation[words].T
    of_label[gold.labels[words] == NONE] = 0
    of_label[document.holds(DEPREL, BLANK)] = 1
    lacks_head = gold.heads[words] == NONE
    of_head[lacks_head] = of_label[lacks_head] = 1
    tags = {name: of_rows.select(words) for name, of_rows in tags.items()}
    own = found.heads[words], found.labels[words], found.probabilities[words]
    return Review(of_head, of_label, *own, tags)


def _review_tags(
    head: ColumnHead, scores: Floats, batch: Batch, rows: Ints, found: TagReview
) -> None:
    masks = np.vstack([head.fitting, np.ones(len(head.classes), bool)])
    upos = batch.targets.get("upos") if head.name != "upos" else None
    mask_of = np.full(len(rows), len(masks) - 1, np.int64) if upos is None else upos % len(masks)
    found.best[rows] = best = best_in_mask(scores, masks, mask_of)
    given = batch.targets[head.name]
    others = where(best != given)
    allowed = np.where(masks[mask_of[others]], scores[others], np.float32(-np.inf))
    choices = partial(Choices, allowed.reshape(-1), np.full(len(others), masks.shape[1], np.int64))
    given = given[others]
    can_be = (given != NONE) & masks[mask_of[others], given]
    found.of_given[rows[others]] = choices(np.where(can_be, given, best[others])).probabilities(0)
    found.of_given[rows[others[~can_be]]] = 0
    found.of_best[rows[others]] = choices(best[others]).probabilities(0)
