"""What a model makes of each annotated word: how probable its values are, and what it proposes."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.analysis.familiarity import has_learned_from
from bilstm_parser.analysis.usage import Numbers
from bilstm_parser.arrays import Bools, Ints, where
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import BLANK, DEPREL, FORM, LEMMA
from bilstm_parser.errors import quote
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.review import Review, review
from bilstm_parser.tagging.analyses import tagged_words

if TYPE_CHECKING:
    from bilstm_parser.stored.model import Model

Texts = NDArray[np.object_]
log = logging.getLogger(__name__)


class ScoredWords(NamedTuple):
    """Each has a value for each word. A proposal is empty if the model has none."""

    of_arc: Numbers  # the probability of the annotated head and label
    of_head: Numbers  # of that head alone
    has_judged_label: Bools
    heads: Ints  # the proposed ones
    labels: Texts
    confidence: Numbers  # in those
    upos: Texts
    of_upos: Numbers  # [word, (the annotated value, the proposal)], where the two differ
    feats: Texts
    of_feats: Numbers
    lemmas: Texts  # for the annotated tags
    knows_lemma: Bools  # where it proposes another; or else that is a guess

    @classmethod
    def joined(cls, parts: Sequence["ScoredWords"]) -> "ScoredWords":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def scored_words(model: "Model", document: Document, tags: str) -> ScoredWords:
    pipeline = Pipeline(model, Options(tags, confidence=True))
    if has_learned_from(model, document.read(FORM).values):
        source = document.attributes.origins[0].source
        log.warning(
            f"the model seems to have learned from {source}, mistakes included, so "
            "its suspects miss most of them; run `bparse analyze suspects` without --model"
        )
    unjudged = {BLANK, *_unknown_conventions(model, document)}
    is_judged = document.read(DEPREL).numbers(unjudged.__contains__) == 0
    found = review(pipeline, document, ("upos", "feats"))
    return ScoredWords(
        np.where(is_judged, found.of_head * found.of_label, found.of_head).astype(float),
        found.of_head.astype(float),
        is_judged,
        found.heads,
        np.array(model.vocabulary.labels, object)[found.labels],
        found.confidence.astype(float).prod(axis=1).round(4),  # as `parse` writes it
        *_tags(model, found, "upos"),
        *_tags(model, found, "feats"),
        *_lemmas(model, document),
    )


def _tags(model: "Model", found: Review, name: str) -> tuple[Texts, Numbers]:
    if name not in found.tags:
        return np.full(len(found.heads), "", object), np.ones((len(found.heads), 2))
    (classes,) = (head.classes for head in model.vocabulary.column_heads if head.name == name)
    best, of_given, of_best = found.tags[name]
    return np.array(classes, object)[best], np.column_stack([of_given, of_best]).astype(float)


def _lemmas(model: "Model", document: Document) -> tuple[Texts, Bools]:
    is_known = np.zeros(document.size, bool)
    if not model.lemmas:
        return np.full(document.size, "", object), is_known
    words = tagged_words(document)
    lemmas, places = model.lemmatizer.lemmas(words)
    proposals = np.array([*lemmas, ""], object)[places]  # the last is for NONE
    given = document.read(LEMMA)
    others = where(
        (proposals != np.array(given.values, object)[given.places]) & ~document.holds(LEMMA, BLANK)
    )
    pairs = zip(words.form_ids[others].tolist(), words.tag_ids[others].tolist(), strict=True)
    is_known[others] = [model.lemmatizer.knows(words.forms[f], words.tags[t]) for f, t in pairs]
    return proposals, is_known


def _unknown_conventions(model: "Model", document: Document) -> set[str]:
    """Labels that would fill the list only because the model never learned them."""
    labels, places = document.read(DEPREL)
    repeated = {labels[place] for place in where(np.bincount(places) > 1)}  # as a slip seldom is
    conventions = repeated - {BLANK, *model.vocabulary.labels}
    if conventions:
        names = ", ".join(map(quote, sorted(conventions)))
        log.warning(f"the model does not know {names}, so it judges only the heads of those words")
    return conventions
