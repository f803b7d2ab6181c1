"""How likely each disagreement with a model is to be a slip, as log odds up to a constant.

A slip is improbable to the model, unusual in the file, and not one of many alike. It mostly puts
a common value in the wrong place, while a rare value was chosen with care. The weights come from
logistic regression on planted mistakes, rounded, and with less weight on rarity than that gave.
"""

import math

import numpy as np

from bilstm_parser.analysis.annotated_words import AnnotatedWords
from bilstm_parser.analysis.usage import Numbers, log_shares, times, times_of
from bilstm_parser.arrays import Bools, Ints, where

Doubts = dict[int, float]  # by the word's place in the file

_LEAST_PROBABILITY = 1e-6  # below this, a model's probabilities mean little


def arc_doubts(w: AnnotatedWords) -> Doubts:
    """The odds of a wrong label, plus those of a wrong head."""
    in_place = log_shares(w.label, [(), (w.upos,), (w.upos, w.side), (w.upos, w.side, w.head_upos)])
    of_form = log_shares(w.label, [(), (w.upos,), (w.upos, w.xpos, w.feats), (w.upos, w.key)])
    under_head = log_shares(w.label, [(), (w.head_upos,), (w.head_upos, w.head_label)])
    crossing = _crossing(w)
    crossing_surprise = math.log((w.size + 1) / (crossing.sum() + 1))
    errors = 2 * w.has_other_head + w.has_other_label
    alike = np.log(times(w.label, w.upos, w.proposed_label, errors))
    of_arc, of_head = w.scored.of_arc, w.scored.of_head
    head_surprise = _surprise(of_head)
    label_surprise = _surprise(of_arc / np.where(of_arc, of_head, 1))
    for_label = 0.55 * label_surprise - 0.35 * head_surprise - alike - 2
    for_label -= 0.25 * in_place + 0.15 * of_form
    for_head = 0.5 * head_surprise - 0.4 * under_head - 0.3 * alike - 4
    for_head += 0.9 * crossing_surprise * crossing
    doubts = np.logaddexp(for_label, for_head) + 1.2 * _commonness(w.label)
    doubts[of_arc == 0] = math.inf  # an unknown label, or a word that is its own head
    return _of(errors > 0, doubts)


def upos_doubts(w: AnnotatedWords) -> Doubts:
    by_label = log_shares(w.upos, [(), (w.label,)])
    by_morphology = log_shares(w.upos, [(), (w.feats,), (w.xpos, w.feats)])
    alike, probability = np.log(times(w.upos, w.proposals["upos"])), w.scored.of_upos[:, 0]
    doubts = 0.5 * _surprise(probability) + _commonness(w.upos) - 0.8 * alike
    doubts -= 0.4 * by_label + 0.8 * by_morphology
    doubts[probability == 0] = math.inf
    return _of(w.differs("upos"), doubts)


def feats_doubts(w: AnnotatedWords) -> Doubts:
    contexts = [(w.upos,), (w.upos, w.xpos), (w.upos, w.xpos, w.key)]
    usage = log_shares(w.feats, contexts, w.proposals["feats"]) - log_shares(w.feats, contexts)
    alike = np.log(times(w.upos, *w.feature_differences()))
    doubts = 0.5 * _surprise(w.scored.of_feats[:, 0]) + 0.5 * usage - 0.8 * alike
    doubts += np.log(times(w.upos, w.feats)) - np.log(times(w.upos))
    return _of(w.differs("feats"), doubts)


def lemma_doubts(w: AnnotatedWords) -> Doubts:
    proposals, differs = w.proposals["lemma"], w.differs("lemma")
    support = np.log(times(w.lemma)) + 1.5 * np.log(times(w.key, w.lemma))
    doubts = 2.5 * w.scored.knows_lemma + np.log1p(times_of(w.lemma, proposals, w.key)) - support
    ours, theirs = (w.combined(str.lower, own[differs]) for own in (w.lemma, proposals))
    doubts[differs] -= 3 * (ours == theirs)
    return _of(differs, doubts)


def _of(chosen: Bools, doubts: Numbers) -> Doubts:
    return dict(zip(where(chosen).tolist(), doubts[chosen].tolist(), strict=True))


def _surprise(probabilities: Numbers) -> Numbers:
    return -np.log(np.maximum(probabilities, _LEAST_PROBABILITY))


def _commonness(values: Ints) -> Numbers:
    return np.log(times(values)) - math.log(len(values))


def _crossing(words: AnnotatedWords) -> Bools:
    """Whether each word's arc passes over a word whose own head lies outside it."""
    other_ends = np.where(words.head > 0, words.head, words.node)
    first, last = np.minimum(words.node, other_ends), np.maximum(words.node, other_ends)
    found, arcs, step = np.zeros(words.size, bool), np.arange(words.size), 1
    while len(arcs := arcs[first[arcs] + step < last[arcs]]):
        heads = words.head[arcs - words.node[arcs] + first[arcs] + step]
        found[arcs] |= (heads >= 0) & ((heads < first[arcs]) | (heads > last[arcs]))
        step += 1
    return found
