"""What a model makes of each annotated word: how probable its values are, and what it proposes."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from bilstm_parser.analysis.evaluation import ERRORS
from bilstm_parser.analysis.familiarity import has_learned_from
from bilstm_parser.analysis.tag_probabilities import tag_probabilities
from bilstm_parser.analysis.trees import Arc
from bilstm_parser.arrays import NONE
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.probabilities import read_probabilities
from bilstm_parser.document.sentence import BLANK, DEPREL, Sentence
from bilstm_parser.document.trees import read_heads
from bilstm_parser.errors import quote
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.tagging.analyses import tagged_words

if TYPE_CHECKING:
    from bilstm_parser.stored.model import Model

log = logging.getLogger(__name__)


class ScoredTag(NamedTuple):
    probability: float  # of the annotated value
    proposal: str
    proposal_probability: float


class ProposedLemma(NamedTuple):
    proposal: str  # for the annotated tags
    is_known: bool  # or else it is a guess


class ScoredWord(NamedTuple):
    annotation: Arc  # with the probability that the model gives it
    proposal: Arc  # its `error` says how it differs
    head_probability: float  # of the annotated head alone
    tags: dict[str, ScoredTag]  # by the name of the column
    lemma: ProposedLemma | None


def scored_words(model: "Model", sentences: Sequence[Sentence], tags: str) -> list[ScoredWord]:
    pipeline = Pipeline(model, Options(tags, confidence=True))
    if has_learned_from(model, sentences):
        log.warning(
            f"the model seems to have learned from {sentences[0].source}, mistakes included, so "
            "its suspects miss most of them; run `bparse analyze suspects` without --model"
        )
    arcs = list(_arcs(pipeline, sentences, _unknown_conventions(model, sentences)))
    heads = pipeline.annotation_probabilities(own.blanked(DEPREL) for own in sentences)
    corpus = Corpus.of(sentences)
    columns = zip(arcs, heads, _tags(model, corpus), _lemmas(model, corpus), strict=True)
    return [ScoredWord(*both, head, own_tags, lemma) for both, head, own_tags, lemma in columns]


def _arcs(
    pipeline: Pipeline, sentences: Sequence[Sentence], conventions: set[str]
) -> Iterator[tuple[Arc, Arc]]:
    probabilities = pipeline.annotation_probabilities(
        _without_labels(sentence, conventions) for sentence in sentences
    )
    for sentence, parsed in pipeline.predictions(sentences):
        heads, proposed_heads = read_heads(sentence, partial=True), read_heads(parsed)
        for index, confidence in enumerate(read_probabilities(parsed, "Confidence")):
            node = index + 1
            label, proposed_label = sentence.words[index][DEPREL], parsed.words[index][DEPREL]
            annotated = heads[node] != NONE
            other_head = heads[node] != proposed_heads[node]
            other_label = label not in (proposed_label, BLANK) and label not in conventions
            error = ERRORS[other_head, other_label] if annotated else None
            yield (
                Arc(heads[node], node, label, confidence=next(probabilities)),
                Arc(proposed_heads[node], node, proposed_label, error, annotated, confidence),
            )


def _tags(model: "Model", corpus: Corpus) -> list[dict[str, ScoredTag]]:
    found: list[dict[str, ScoredTag]] = [{} for _ in range(corpus.size)]
    for name, (of_given, best, of_best) in tag_probabilities(corpus, model).items():
        columns = of_given.tolist(), best.cells(), of_best.tolist()
        for own, scored in zip(found, map(ScoredTag, *columns), strict=True):
            own[name] = scored
    return found


def _lemmas(model: "Model", corpus: Corpus) -> list[ProposedLemma | None]:
    if not model.lemmas:
        return [None] * corpus.size
    words = tagged_words(corpus)
    lemmas, places = model.lemmatizer.lemmas(words)
    columns = places.tolist(), words.form_ids.tolist(), words.tag_ids.tolist()
    return [
        ProposedLemma(lemmas[place], model.lemmatizer.knows(words.forms[form], words.tags[tags]))
        if place != NONE
        else None
        for place, form, tags in zip(*columns, strict=True)
    ]


def _unknown_conventions(model: "Model", sentences: Sequence[Sentence]) -> set[str]:
    """Labels that would fill the list only because the model never learned them."""
    uses = Counter(label for sentence in sentences for label in sentence.column(DEPREL))
    unknown = uses.keys() - {BLANK, *model.vocabulary.labels}
    conventions = {label for label in unknown if uses[label] > 1}  # a slip is seldom repeated
    if conventions:
        names = ", ".join(map(quote, sorted(conventions)))
        log.warning(f"the model does not know {names}, so it judges only the heads of those words")
    return conventions


def _without_labels(sentence: Sentence, labels: set[str]) -> Sentence:
    copy = sentence.copy()
    copy.set_column(DEPREL, [BLANK if own in labels else own for own in sentence.column(DEPREL)])
    return copy
