"""The examples of the three classifiers, and how each learns from them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import Bools, Floats
from bilstm_parser.tokenizer import boundaries, multiword, sentences
from bilstm_parser.tokenizer.boundaries import Gaps, boundary_decisions
from bilstm_parser.tokenizer.characters import folded
from bilstm_parser.tokenizer.classifier import Classifier, PendingDecisions
from bilstm_parser.tokenizer.gold import GoldText
from bilstm_parser.tokenizer.lexicon import Lexicon
from bilstm_parser.tokenizer.logistic import ExampleSlots, fit_classifier, untrained
from bilstm_parser.tokenizer.multiword import SplitRules
from bilstm_parser.tokenizer.tokenizer import Tokenizer


class _Step(NamedTuple):
    templates: str
    rate: float  # of learning
    slot_share: float = 1
    importance_of_yes: float = 1
    importance_of_text: float = 1  # of its examples, beside those of the treebank


_STEPS = (
    _Step(boundaries.TEMPLATES, rate=0.15),
    # Boundaries without punctuation are rare, and would otherwise be missed too often.
    _Step(sentences.TEMPLATES, rate=0.06, importance_of_yes=2, importance_of_text=0.3),
    _Step(multiword.TEMPLATES, rate=0.15, slot_share=0.25),
)


class ExampleSet:
    """Gathers the examples of one classifier."""

    def __init__(self, start: Classifier, step: _Step, slot_count: int) -> None:
        # Repeating each weight gives more slots, and the same scores.
        repeats = max(int(slot_count * step.slot_share) // len(start.weights), 1)
        self._start, self._step = replace(start, weights=np.repeat(start.weights, repeats)), step
        self._parts: list[tuple[ExampleSlots, Bools, Floats]] = []

    def add(self, decisions: PendingDecisions, answers: Bools) -> None:
        """From the treebank. `answers` is by position."""
        self._add(decisions, answers, np.where(answers, self._step.importance_of_yes, 1))

    def add_from_text(self, decisions: PendingDecisions, answers: Bools, is_known: Bools) -> None:
        known = decisions._replace(positions=decisions.positions[is_known[decisions.positions]])
        self._add(known, answers, np.full(len(answers), self._step.importance_of_text))

    def fit(self) -> Classifier:
        slots, answers, importance = map(np.concatenate, zip(*self._parts, strict=True))
        self._parts.clear()
        return fit_classifier(self._start, slots, answers, importance, self._step.rate)

    def _add(self, decisions: PendingDecisions, answers: Bools, importance: NDArray[Any]) -> None:
        slots = self._start.templates.slots(decisions, len(self._start.weights))
        asked = decisions.positions
        self._parts.append((slots, answers[asked], importance[asked].astype(np.float32)))


def example_sets(slot_count: int, before: Tokenizer | None) -> Iterator[ExampleSet]:
    """For tokens, sentences and multiword tokens."""
    if before:
        starts = [before.token_classifier, before.sentence_classifier, before.multiword_classifier]
    else:
        starts = [untrained(step.templates) for step in _STEPS]
    return (ExampleSet(*each, slot_count) for each in zip(starts, _STEPS, strict=True))


def token_examples(
    text: GoldText, gaps: Gaps, lexicon: Lexicon, usage: Lexicon
) -> tuple[PendingDecisions, Bools]:
    segments, is_open = gaps.segments(text.clusters)
    decisions = boundary_decisions(text.clusters, segments, is_open, lexicon, usage)
    return decisions, text.starts_token[segments.starts]


def multiword_examples(
    text: GoldText, rules: SplitRules, lexicon: Lexicon, usage: Lexicon
) -> tuple[PendingDecisions, Bools]:
    proposals = rules.propose(text.clusters, text.tokens, lexicon, usage)
    expansions = rules.expand(text.clusters, text.tokens, proposals.tokens, proposals.rules)
    answers = [
        list(map(folded, words)) == list(map(folded, text.gold[token].words))
        for token, words in zip(proposals.tokens.tolist(), expansions, strict=True)
    ]
    return proposals.decisions, np.array(answers, bool)
