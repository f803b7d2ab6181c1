"""From the columns of many sentences, through the network, back to the columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from bilstm_parser.arrays import NONE, Ints, where
from bilstm_parser.document.attributes import Counts
from bilstm_parser.document.column import Column
from bilstm_parser.document.document import Document
from bilstm_parser.document.probabilities import write_confidence
from bilstm_parser.document.sentence import BLANK, DEPREL, FORM, HEAD, UPOS
from bilstm_parser.pipeline.corrected_tags import corrected_prediction
from bilstm_parser.pipeline.language import foreign_files
from bilstm_parser.pipeline.morphology import GivenCells, fit_morphology, write_morphology
from bilstm_parser.pipeline.options import Options
from bilstm_parser.runtime.batches import Batch, group_by_size
from bilstm_parser.runtime.network import Prediction
from bilstm_parser.stored.model import Model
from bilstm_parser.tagging.tagged_words import Trees
from bilstm_parser.ud.repair import Constraints
from bilstm_parser.vocabulary.vocabulary import UNKNOWN

if TYPE_CHECKING:
    from bilstm_parser.tagging.tagger import Tagger


def tag_with_crf(document: Document, tagger: "Tagger", overwrite: bool) -> int:
    """Set UPOS everywhere, or only where it is blank. Returns how many sentences changed."""
    wanted = document.holds(UPOS, BLANK) | overwrite
    is_chosen = document.any_word(wanted)
    if is_chosen.any():
        chosen = document.select(where(is_chosen))
        found = tagger.tag(chosen.by_sentence(chosen.read(FORM).cells()))
        tags, places = Column.of([tag for own in found for tag in own]), np.full(len(wanted), NONE)
        places[document.for_words(is_chosen)] = tags.places
        document.write(UPOS, tags.values, np.where(wanted, places, NONE))
    return int(is_chosen.sum())


def predict_into(
    document: Document, model: Model, options: Options, fixed: Sequence[int]
) -> Counts:
    """`fixed` is empty, or has the head that each row must keep."""
    whole, vocabulary = encode(document, model, options), model.vocabulary
    if fixed:
        whole = replace(whole, fixed=np.array(fixed, np.int64))
    counts, run = (
        counts_of(document, whole, model, options),
        partial(predict, model=model, options=options),
    )
    found = corrected_prediction(run(whole), whole, document.read(FORM), vocabulary, run)
    layout, rows = whole.layout, whole.layout.word_rows
    classes = {name: own[rows] for name, own in found.classes.items()}
    if model.config.tags_itself and "upos" in classes and options.tags != "given":
        wanted = document.holds(UPOS, BLANK) | (options.tags == "predicted")
        document.write(UPOS, vocabulary.tags, np.where(wanted, classes["upos"], NONE))
        counts.tagged = len(where(document.any_word(wanted)))
    trees = None
    if not options.only_tags:
        trees = Trees(layout.lengths, found.heads[rows], vocabulary.labels, found.labels[rows])
    given = GivenCells(document, options.predict if options.fill else ())
    classes = given.preferred_to(classes, vocabulary)
    write_morphology(document, classes, model, options.predict, trees)
    is_free = document.holds(DEPREL, BLANK) if options.keep_arcs else np.ones(len(rows), bool)
    if found.probabilities is not None:
        probabilities = found.probabilities[rows]  # [word, (head, label)]
        probabilities[~is_free, 1] = 1  # a label that was kept needs no checking
        write_confidence(document, probabilities)
    if not options.only_tags:
        document.write(HEAD, *Column.of_numbers(found.heads[rows]))
        document.write(DEPREL, vocabulary.labels, np.where(is_free, found.labels[rows], NONE))
        fit_morphology(document, whole, found, model, options.predict)
    if model.feature_table and "feats" in options.predict:
        model.feature_table.correct(document, trees)
    given.restore()
    return counts


def counts_of(document: Document, whole: Batch, model: Model, options: Options) -> Counts:
    """Of the input, before any tag is written. The document gets any warning of its language."""
    rows, unknown_tags = whole.layout.word_rows, 0
    if not (model.config.tags_itself and options.tags == "predicted"):
        unknown = whole.tags[rows] == UNKNOWN
        if model.config.tags_itself:
            unknown &= ~document.holds(UPOS, BLANK)
        unknown_tags = len(where(unknown))
    blank_forms = len(rows) if document.read(FORM).values == [BLANK] else 0
    word_ids = whole.inputs["words"][rows]
    is_known = word_ids != UNKNOWN
    document.warnings |= foreign_files(document, word_ids, model)
    return Counts(
        len(document.lengths), len(rows), 0, unknown_tags, blank_forms, len(where(is_known))
    )


def encode(document: Document, model: Model, options: Options) -> Batch:
    batch = Batch.of(document, model.network.inputs)
    if model.config.reads_gold:
        batch = batch.with_gold(document, model.vocabulary)
    if model.config.tags_itself and options.tags == "predicted":
        batch = batch.untagged()
    if model.rules and options.ud_rules:
        given = [DEPREL] if options.keep_arcs else []
        if options.tags != "predicted" and model.vocabulary.tags:
            given.append(UPOS)
        batch = replace(
            batch, constraints=Constraints.of(model.rules, document, batch.layout, given)
        )
    return batch


def predict(whole: Batch, model: Model, options: Options) -> Prediction:
    network, weights = model.network, model.prepared(options.precision)
    settings = options.beam, options.confidence, bool(options.predict)
    with np.errstate(all="ignore"):  # overflowing weights still give valid trees
        parts = [
            (rows, network.predict(weights, batch, *settings))
            for rows, batch in in_batches(whole, model, options)
        ]
    return joined_predictions(parts)


def in_batches(whole: Batch, model: Model, options: Options) -> Iterator[tuple[Ints, Batch]]:
    """Sentences of like length, with their rows in the whole."""
    network, layout = model.network, whole.layout
    if len(layout.lengths) == 1:
        yield np.arange(layout.size), whole
        return
    sizes = network.sizes(layout.lengths) * options.beam
    for group in group_by_size(sizes, network.batch_rows, network.batch_unit):
        batch = whole.select(group)
        yield batch.layout.rows_in(layout, group), batch


def joined_predictions(parts: Sequence[tuple[Ints, Prediction]]) -> Prediction:
    rows, predictions = zip(*parts, strict=True)
    all_rows = np.concatenate(rows)
    order = np.empty(len(all_rows), np.int64)
    order[all_rows] = np.arange(len(order))

    def joined(arrays: Sequence[Any]) -> Any:
        return None if arrays[0] is None else np.concatenate(arrays)[order]

    heads, labels, classes, probabilities = zip(*predictions, strict=True)
    by_name = {name: joined([own[name] for own in classes]) for name in classes[0]}
    return Prediction(joined(heads), joined(labels), by_name, joined(probabilities))
