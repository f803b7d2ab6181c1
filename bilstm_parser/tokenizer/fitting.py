"""Fitting a tokeniser to a treebank."""

import logging
from collections.abc import Iterable
from itertools import pairwise
from random import Random

import numpy as np

from bilstm_parser.arrays import Bools
from bilstm_parser.document.sentence import Sentence
from bilstm_parser.errors import DataError
from bilstm_parser.tokenizer import boundaries, multiword, sentences
from bilstm_parser.tokenizer.boundaries import Gaps, boundary_questions
from bilstm_parser.tokenizer.characters import folded
from bilstm_parser.tokenizer.classifier import Classifier, Questions, Templates
from bilstm_parser.tokenizer.expansions import ExpansionCounts
from bilstm_parser.tokenizer.gold import GoldText, ending_counts, form_counts, learn_gaps
from bilstm_parser.tokenizer.lexicon import Lexicon
from bilstm_parser.tokenizer.logistic import ExampleSlots, fit_classifier
from bilstm_parser.tokenizer.multiword import Rules
from bilstm_parser.tokenizer.sample import MOST_TOKENS, sample_sentences
from bilstm_parser.tokenizer.sentences import sentence_questions
from bilstm_parser.tokenizer.tokenizer import Tokenizer
from bilstm_parser.tokenizer.variants import (
    is_shuffled,
    recased,
    reshuffled,
    shows_spacing,
    with_guessed_spacing,
    with_invented_abbreviations,
)

_FOLDS = 10
_MOST_SHUFFLES = 3
_MOST_SLOTS = 1 << 18
_SLOTS_PER_TOKEN = 16
_GUESSED_SPACING = (
    "the training set hardly shows where its text had no spaces (by SpaceAfter=No or # text), so "
    "the tokeniser learns from guessed spacing: it will split off punctuation and segment scripts "
    "without spaces, but will not split a word such as don't"
)
log = logging.getLogger(__name__)


class _ExampleSet:
    """Gathers the examples of one classifier."""

    def __init__(self, templates: str, slot_count: int) -> None:
        self.templates = Templates([" ".join(text.split()) for text in templates.split(",")])
        self.slot_count = slot_count
        self.parts: list[tuple[ExampleSlots, Bools]] = []

    def add(self, questions: Questions, answers: Bools) -> None:
        slots = self.templates.slots(questions, self.slot_count)
        self.parts.append((slots, answers[questions.positions]))

    def fit(self) -> Classifier:
        slots, answers = map(np.concatenate, zip(*self.parts, strict=True))
        self.parts.clear()
        return fit_classifier(self.templates, slots, answers, self.slot_count)


def fit_tokenizer(
    treebank: Iterable[Sentence], text: Iterable[str] = (), before: Tokenizer | None = None
) -> Tokenizer:
    """The same sentences always give the same tokeniser. They are read once, and not kept."""
    sample = sample_sentences(treebank)
    if not sample:
        raise DataError(
            "every FORM is white space, so no tokeniser can be learned; set tokenizer=false"
        )
    guessed = []
    if not shows_spacing(sample):
        log.info(_GUESSED_SPACING)
        guessed = list(map(with_guessed_spacing, sample))
    whole = GoldText(sample)
    gaps = learn_gaps(GoldText([*sample, *guessed]) if guessed else whole)
    forms, endings, expansions = form_counts(whole), ending_counts(whole), ExpansionCounts(whole)
    slot_count = min(_SLOTS_PER_TOKEN * len(whole.gold) + 1_000, _MOST_SLOTS)
    token_examples = _ExampleSet(boundaries.TEMPLATES, slot_count)
    sentence_examples = _ExampleSet(sentences.TEMPLATES, slot_count)
    multiword_examples = _ExampleSet(multiword.TEMPLATES, slot_count // 4)
    room_for_copies = MOST_TOKENS // len(whole.gold) - 1
    shuffles = min(_MOST_SHUFFLES, room_for_copies) if is_shuffled(sample) else 0

    # Each fold is seen through the lexicon and rules of the others, as new text will be.
    random = Random(0)
    edges = sorted({len(sample) * fold // _FOLDS for fold in range(_FOLDS + 1)})
    for start, end in pairwise(edges):
        counted = (whole.sentence_of < start) | (whole.sentence_of >= end)
        lexicon, rules = forms.lexicon(counted), expansions.rules(counted)
        fold = [*sample[start:end], *guessed[start:end]]
        gold = GoldText([*fold, *recased(fold, random)])
        token_examples.add(*_token_examples(gold, gaps, lexicon))
        if invented := with_invented_abbreviations(fold, random):
            token_examples.add(*_token_examples(GoldText(invented), gaps, lexicon))
        multiword_examples.add(*_multiword_examples(gold, rules, lexicon))
        fold_endings = endings.lexicon(counted)
        for each in (gold, *(GoldText(reshuffled(fold, random)) for _ in range(shuffles))):
            questions = sentence_questions(each.clusters, each.tokens, lexicon, fold_endings)
            sentence_examples.add(questions, each.starts_sentence)

    everything = np.ones(len(whole.gold), bool)
    return Tokenizer(
        forms.lexicon(everything),
        endings.lexicon(everything),
        gaps,
        expansions.rules(everything),
        token_examples.fit(),
        sentence_examples.fit(),
        multiword_examples.fit(),
    )


def _token_examples(text: GoldText, gaps: Gaps, lexicon: Lexicon) -> tuple[Questions, Bools]:
    segments, is_open = gaps.segments(text.clusters)
    questions = boundary_questions(text.clusters, segments, is_open, lexicon)
    return questions, text.starts_token[segments.starts]


def _multiword_examples(text: GoldText, rules: Rules, lexicon: Lexicon) -> tuple[Questions, Bools]:
    proposals = rules.propose(text.clusters, text.tokens, lexicon)
    expansions = rules.expand(text.clusters, text.tokens, proposals.tokens, proposals.rules)
    answers = [
        list(map(folded, words)) == list(map(folded, text.gold[token].words))
        for token, words in zip(proposals.tokens.tolist(), expansions, strict=True)
    ]
    return proposals.questions, np.array(answers, bool)
