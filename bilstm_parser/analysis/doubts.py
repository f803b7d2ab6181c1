"""How likely each disagreement with a model is to be a slip, as log odds up to a constant.

A slip is improbable to the model, unusual in the file, and not one of many alike. It mostly puts
a common value in the wrong place, while a rare value was chosen with care. The weights come from
logistic regression on planted mistakes, rounded, and with less weight on rarity than that gave.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from bilstm_parser.analysis.annotated_words import AnnotatedWord
from bilstm_parser.analysis.usage import Usage

Doubts = dict[int, float]  # by the word's place in the file

_LEAST_PROBABILITY = 1e-6  # below this, a model's probabilities mean little


def arc_doubts(words: Sequence[AnnotatedWord]) -> Doubts:
    """The odds of a wrong label, plus those of a wrong head."""
    labels, crossing = [word.label for word in words], _crossing(words)
    in_place = Usage(
        ([(), w.upos, (w.upos, w.side), (w.upos, w.side, w.head_upos)] for w in words), labels
    )
    of_form = Usage(
        ([(), w.upos, (w.upos, w.xpos, w.feats), (w.upos, w.key)] for w in words), labels
    )
    under_head = Usage(([(), w.head_upos, (w.head_upos, w.head_label)] for w in words), labels)
    crossing_surprise = math.log((len(words) + 1) / (sum(crossing) + 1))
    alike = _log_counts((w.label, w.upos, w.by_model.proposal.label, w.arc_error) for w in words)
    commonness, doubts = _log_shares(labels), {}
    for place, word in enumerate(words):
        if not word.arc_error:
            continue
        probability = word.by_model.annotation.confidence
        if not probability:  # an unknown label, or a word that is its own head
            doubts[place] = math.inf
            continue
        head_surprise = _surprise(word.by_model.head_probability)
        label_surprise = _surprise(probability / word.by_model.head_probability)
        of_label = 0.55 * label_surprise - 0.35 * head_surprise - alike[place] - 2
        of_label += 0.25 * in_place.surprise(place) + 0.15 * of_form.surprise(place)
        of_head = 0.5 * head_surprise + 0.4 * under_head.surprise(place) - 0.3 * alike[place] - 4
        of_head += 0.9 * crossing_surprise * crossing[place]
        doubts[place] = float(np.logaddexp(of_label, of_head)) + 1.2 * commonness[place]
    return doubts


def upos_doubts(words: Sequence[AnnotatedWord]) -> Doubts:
    tags = [word.upos for word in words]
    by_label = Usage(([(), w.label] for w in words), tags)
    by_morphology = Usage(([(), w.feats, (w.xpos, w.feats)] for w in words), tags)
    alike = _log_counts((w.upos, w.proposal("upos")) for w in words)
    commonness, doubts = _log_shares(tags), {}
    for place, word in enumerate(words):
        if word.differs("upos"):
            probability = word.by_model.tags["upos"].probability
            doubts[place] = 0.5 * _surprise(probability) + commonness[place] - 0.8 * alike[place]
            doubts[place] += 0.4 * by_label.surprise(place) + 0.8 * by_morphology.surprise(place)
            doubts[place] += 0 if probability else math.inf
    return doubts


def feats_doubts(words: Sequence[AnnotatedWord]) -> Doubts:
    contexts = ([w.upos, (w.upos, w.xpos), (w.upos, w.xpos, w.key)] for w in words)
    usage = Usage(contexts, (word.feats for word in words))
    alike = _log_counts((w.upos, w.difference("feats")) for w in words)
    uses = _log_counts((word.upos, word.feats) for word in words)
    chances = _log_counts(word.upos for word in words)
    return {
        place: 0.5 * _surprise(word.by_model.tags["feats"].probability)
        + 0.5 * (usage.surprise(place) + usage.log_share(place, word.proposal("feats")))
        - 0.8 * alike[place]
        + (uses[place] - chances[place])
        for place, word in enumerate(words)
        if word.differs("feats")
    }


def lemma_doubts(words: Sequence[AnnotatedWord]) -> Doubts:
    lemmas = Counter(word.lemma for word in words)
    pairs, doubts = Counter((word.key, word.lemma) for word in words), {}
    for place, word in enumerate(words):
        if (scored := word.by_model.lemma) and word.differs("lemma"):
            support = math.log(lemmas[word.lemma]) + 1.5 * math.log(pairs[word.key, word.lemma])
            against = 2.5 * scored.is_known + math.log1p(pairs[word.key, scored.proposal])
            only_case = scored.proposal.lower() == word.lemma.lower()
            doubts[place] = against - support - 3 * only_case
    return doubts


def _surprise(probability: float) -> float:
    return -math.log(max(probability, _LEAST_PROBABILITY))


def _log_counts(values: Iterable[Hashable]) -> list[float]:
    """For each value, of how often it occurs."""
    listed = list(values)
    counts = Counter(listed)
    return [math.log(counts[value]) for value in listed]


def _log_shares(values: Sequence[str]) -> list[float]:
    return [count - math.log(len(values)) for count in _log_counts(values)]


def _crossing(words: Sequence[AnnotatedWord]) -> list[bool]:
    """Whether each word's arc passes over a word whose own head lies outside it."""
    found = []
    for place, word in enumerate(words):
        first, last = sorted((word.node, word.head if word.head > 0 else word.node))
        start = place - word.node + 1  # of the sentence
        between = words[start + first : start + last - 1]
        found.append(any(own.head >= 0 and not first <= own.head <= last for own in between))
    return found
