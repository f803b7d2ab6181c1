"""Writing LEMMA, XPOS and FEATS from the classes that the network chose."""

from collections.abc import Collection, Mapping

import numpy as np

from bilstm_parser.arrays import NONE, Ints, distinct
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import BLANK, FORM, LEMMA, column_named
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.network import Prediction
from bilstm_parser.stored.model import Model
from bilstm_parser.tagging.tagged_words import TaggedWords, Trees
from bilstm_parser.ud.morphology import RuledTrees
from bilstm_parser.ud.repair import kinds_of
from bilstm_parser.vocabulary.vocabulary import Vocabulary


class GivenCells:
    """Those of the named columns that are not _, before anything is written."""

    def __init__(self, document: Document, names: Collection[str]) -> None:
        self._document = document
        self._columns = {name: document.read(column_named(name)) for name in names}

    def preferred_to(self, classes: Mapping[str, Ints], vocabulary: Vocabulary) -> dict[str, Ints]:
        """So that a lemma follows the given tags, where the model knows them."""
        found = dict(classes)
        for head in vocabulary.column_heads:
            if head.name in self._columns:
                given = self._columns[head.name].ids(head.class_ids | {BLANK: NONE})
                found[head.name] = np.where(given == NONE, classes[head.name], given)
        return found

    def restore(self) -> None:
        for name, column in self._columns.items():
            places = np.where(column.ids({BLANK: 0}) == 0, NONE, column.places)
            self._document.write(column_named(name), column.values, places)


def write_morphology(
    document: Document,
    classes: Mapping[str, Ints],
    model: Model,
    names: Collection[str],
    trees: Trees | None = None,
) -> None:
    """`classes` has each word's class for each of the model's column heads."""
    for head in model.vocabulary.column_heads:
        if head.name in names:
            head.write(document, classes[head.name])
    if "lemma" in names and model.lemmas:
        words = _tagged_words(document, classes, model, trees)
        document.write(LEMMA, *model.lemmatizer.lemmas(words))


def fit_morphology(
    document: Document, batch: Batch, found: Prediction, model: Model, names: Collection[str]
) -> None:
    """Mend what `write_morphology` wrote, where UD's rules tie it to the tree."""
    if not batch.constraints or not names or not model.vocabulary.tags:
        return
    label_kinds, tag_kinds = kinds_of(model.vocabulary)
    labels, tags = batch.constraints.kinds(
        label_kinds[found.labels], tag_kinds[found.classes["upos"]]
    )
    rows = batch.layout.word_rows
    rulebook, heads = batch.constraints.rulebook, found.heads[rows]
    trees = RuledTrees(rulebook, batch.layout, heads, labels[rows], tags[rows])
    if "lemma" in names and model.lemmas:
        trees.fit_lemmas(document)
    if "feats" in names and "feats" in found.classes:
        trees.fit_feats(document, model.vocabulary.auxiliary["feats"], found.classes["feats"][rows])


def _tagged_words(
    document: Document, classes: Mapping[str, Ints], model: Model, trees: Trees | None
) -> TaggedWords:
    forms, form_ids = document.read(FORM)
    heads = [head for head in model.vocabulary.column_heads if head.name in classes]
    keys = np.zeros(len(form_ids), np.int64)
    for head in heads:
        keys = keys * len(head.classes) + classes[head.name]
    firsts, tag_ids = distinct(keys)
    tags = {name: [BLANK] * len(firsts) for name in ("upos", "xpos", "feats")}
    for head in heads:
        tags[head.name] = [head.classes[number] for number in classes[head.name][firsts].tolist()]
    tag_sets = list(zip(tags["upos"], tags["xpos"], tags["feats"], strict=True))
    return TaggedWords(forms, form_ids, tag_sets, tag_ids, trees, document.in_multiword_token.item)
