"""Writing LEMMA, XPOS and FEATS from the classes that the network chose."""

from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise

import numpy as np

from bilstm_parser.arrays import NONE, Ints, distinct, where
from bilstm_parser.pipeline.model import Model
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.network import Prediction
from bilstm_parser.runtime.valid_trees import kinds_of
from bilstm_parser.tagging.lemma_lexicon import WordTags, is_typo, without_typo
from bilstm_parser.treebank.columns import Columns
from bilstm_parser.treebank.sentence import BLANK, FORM, LEMMA
from bilstm_parser.treebank.ud_morphology import RuledTrees


def write_morphology(
    columns: Columns, classes: Mapping[str, Ints], model: Model, names: Collection[str]
) -> None:
    """`classes` has each word's class for each of the model's column heads."""
    for head in model.vocabulary.column_heads:
        if head.name in names:
            head.write(columns, classes[head.name])
    if "lemma" in names and model.lemmas:
        columns.write(LEMMA, *_lemmas(columns, classes, model))


def fit_morphology(
    columns: Columns, batch: Batch, found: Prediction, model: Model, names: Collection[str]
) -> None:
    """Mend what `write_morphology` wrote, where UD's rules tie it to the tree."""
    if not batch.demands or not names or not model.vocabulary.tags:
        return
    label_kinds, tag_kinds = kinds_of(model.vocabulary)
    labels, tags = batch.demands.kinds(label_kinds[found.labels], tag_kinds[found.classes["upos"]])
    rows = batch.layout.word_rows
    rulebook, heads = batch.demands.rulebook, found.heads[rows]
    trees = RuledTrees(rulebook, batch.layout, heads, labels[rows], tags[rows])
    if "lemma" in names and model.lemmas:
        trees.fit_lemmas(columns)
    if "feats" in names and "feats" in found.classes:
        trees.fit_feats(columns, model.vocabulary.auxiliary["feats"], found.classes["feats"][rows])


def _lemmas(columns: Columns, classes: Mapping[str, Ints], model: Model) -> tuple[list[str], Ints]:
    """A lemma for each distinct form with its tags, and each word's place among them."""
    forms, form_ids = columns.read(FORM)
    keys = np.zeros(len(form_ids), np.int64)
    for head in model.vocabulary.column_heads:
        keys = keys * len(head.classes) + classes[head.name]
    words, places = distinct(keys * len(forms) + form_ids)  # those with the same tags lie together
    distinct_forms = [forms[number] for number in form_ids[words].tolist()]
    starts = where(np.diff(keys[words], prepend=NONE) > 0).tolist()
    lemmatizer, lemmas, as_written = model.lemmatizer, list[str](), list[str]()
    tag_sets = _tags(words[starts], classes, model)
    for (start, end), tags in zip(pairwise([*starts, len(words)]), tag_sets, strict=True):
        lemmas += lemmatizer.lemmas(distinct_forms[start:end], tags)
        # A real word that stands alone is taken as written, though it may look like a typo. So the
        # letter "s" keeps its lemma, while the "s" of "its raining" gets "be".
        for place in range(start, end) if is_typo(tags) else ():
            if lemmatizer.is_real_word(distinct_forms[place]):
                alone = [w for w in where(places == place) if not columns.in_multiword_token(w)]
                places[alone] = len(words) + len(as_written)
                as_written.append(lemmatizer.lemma(distinct_forms[place], without_typo(tags)))
    return lemmas + as_written, places


def _tags(words: Ints, classes: Mapping[str, Ints], model: Model) -> Iterator[WordTags]:
    tags = {name: [BLANK] * len(words) for name in ("upos", "xpos", "feats")}
    for head in model.vocabulary.column_heads:
        tags[head.name] = [head.classes[number] for number in classes[head.name][words].tolist()]
    return zip(tags["upos"], tags["xpos"], tags["feats"], strict=True)
