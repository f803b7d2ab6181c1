"""From the columns of many sentences, through the network, back to the columns."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from bilstm_parser.arrays import NONE, Floats, where
from bilstm_parser.document.attributes import Counts
from bilstm_parser.document.column import Column
from bilstm_parser.document.document import Document
from bilstm_parser.document.probabilities import write_confidence
from bilstm_parser.document.sentence import BLANK, DEPREL, FORM, HEAD, UPOS, Sentence
from bilstm_parser.document.trees import read_heads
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
    whole, vocabulary = _encode(document, model, options), model.vocabulary
    if fixed:
        whole = replace(whole, fixed=np.array(fixed, np.int64))
    predict = partial(_predict, model=model, options=options)
    found = corrected_prediction(whole, document.read(FORM), vocabulary, predict)
    layout, rows = whole.layout, whole.layout.word_rows
    classes = {name: own[rows] for name, own in found.classes.items()}
    unknown, tagged = whole.tags[rows] == UNKNOWN, 0
    if model.config.tags_itself:
        wanted = document.holds(UPOS, BLANK) | (options.tags == "predicted")
        unknown &= ~wanted
        if "upos" in classes and options.tags != "given":
            document.write(UPOS, vocabulary.tags, np.where(wanted, classes["upos"], NONE))
            tagged = int(document.any_word(wanted).sum())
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
    given.restore()
    blank_forms = len(rows) if document.read(FORM).values == [BLANK] else 0
    is_known = whole.inputs["words"][rows] != UNKNOWN
    document.warnings |= foreign_files(document, is_known, model)
    known = int(is_known.sum())
    return Counts(len(layout.lengths), len(rows), tagged, int(unknown.sum()), blank_forms, known)


def annotation_probabilities(
    sentences: Sequence[Sentence], model: Model, options: Options
) -> Floats:
    """[word]: how probable the model finds each HEAD and DEPREL. What is _ costs nothing."""
    network, weights = model.network, model.prepared(options.precision)
    whole = _encode(Document.of(sentences), model, options)
    words, label_ids = whole.layout.word_rows, model.vocabulary.label_ids
    heads = np.concatenate([read_heads(sentence, partial=True) for sentence in sentences])
    names = [name for sentence in sentences for name in sentence.column(DEPREL)]
    labels = np.zeros(whole.layout.size, np.int64)
    labels[words] = [label_ids.get(name, 0) for name in names]
    whole = replace(whole, heads=heads.clip(0), labels=labels)
    found = np.empty((whole.layout.size, 2), np.float32)  # [row, (head, label)]
    for group in group_by_size(network.sizes(whole.layout.lengths), network.batch_rows):
        batch = whole.select(group)
        rows = batch.layout.rows_in(whole.layout, group)
        with np.errstate(all="ignore"):
            found[rows] = network.annotation_probabilities(weights, batch)
    of_head, of_label = found[words].T
    of_label[[name not in label_ids for name in names]] = 0
    of_label[[name == BLANK for name in names]] = 1
    return np.where(heads[words] == NONE, 1, of_head * of_label)


def _encode(document: Document, model: Model, options: Options) -> Batch:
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


def _predict(whole: Batch, model: Model, options: Options) -> Prediction:
    network, weights = model.network, model.prepared(options.precision)
    sizes = network.sizes(whole.layout.lengths) * options.beam
    rows, predictions = [], []
    for group in group_by_size(sizes, network.batch_rows, network.batch_unit):
        batch = whole.select(group)
        rows.append(batch.layout.rows_in(whole.layout, group))
        with np.errstate(all="ignore"):  # overflowing weights still give valid trees
            predictions.append(
                network.predict(
                    weights, batch, options.beam, options.confidence, bool(options.predict)
                )
            )
    order = np.empty(whole.layout.size, np.int64)
    order[np.concatenate(rows)] = np.arange(len(order))

    def joined(arrays: Sequence[Any]) -> Any:
        return None if arrays[0] is None else np.concatenate(arrays)[order]

    heads, labels, classes, probabilities = zip(*predictions, strict=True)
    by_name = {name: joined([own[name] for own in classes]) for name in classes[0]}
    return Prediction(joined(heads), joined(labels), by_name, joined(probabilities))
