"""Applying the tags that fine-tuning corrected to what the network predicts."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bilstm_parser.arrays import NONE, Ints, where
from bilstm_parser.document.column import Column
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.network import Prediction
from bilstm_parser.ud.repair import kinds_of
from bilstm_parser.vocabulary.tag_corrections import corrected_classes
from bilstm_parser.vocabulary.vocabulary import RESERVED, UNKNOWN, Vocabulary


def corrected_prediction(
    found: Prediction,
    whole: Batch,
    forms: Column,
    vocabulary: Vocabulary,
    predict: Callable[[Batch], Prediction],
) -> Prediction:
    rows = whole.layout.word_rows
    for head in vocabulary.column_heads if vocabulary.corrections else ():
        if head.name not in found.classes:
            continue
        classes = found.classes[head.name]
        new = corrected_classes(vocabulary.corrections, head, forms, classes[rows])
        new = whole.layout.with_roots(new)
        if head.name == "upos":
            tags = np.where(whole.tags == UNKNOWN, new, NONE)  # a given tag stays
            _parse_again(found, whole, tags, vocabulary, predict)
        else:
            fits = head.fitting[found.classes.get("upos", 0), new]
            np.copyto(classes, new, where=(new != NONE) & fits)
    return found


def _parse_again(
    found: Prediction,
    whole: Batch,
    tags: Ints,
    vocabulary: Vocabulary,
    predict: Callable[[Batch], Prediction],
) -> None:
    """With these tags as if they were given, so that the tree and the other columns fit them."""
    is_new = tags != NONE
    sentences = np.unique(whole.layout.sentence_of[where(is_new)])
    if not len(sentences):
        return
    whole = whole.with_inputs(tags=np.where(is_new, tags + RESERVED, whole.tags))
    if own := whole.constraints:
        kinds = np.where(is_new & (own.tags == NONE), kinds_of(vocabulary)[1][tags], own.tags)
        whole = replace(whole, constraints=own._replace(tags=kinds))
    batch = whole.select(sentences)
    again, rows = predict(batch), batch.layout.rows_in(whole.layout, sentences)
    found.heads[rows], found.labels[rows] = again.heads, again.labels
    for name, classes in found.classes.items():
        classes[rows] = again.classes[name]
    if found.probabilities is not None:
        found.probabilities[rows] = again.probabilities
