"""Fitting a tokeniser to a treebank, and to any plain text."""

import logging
from collections.abc import Iterable
from itertools import pairwise
from random import Random

import numpy as np

from bilstm_parser.arrays import Bools
from bilstm_parser.document.sentence import Sentence
from bilstm_parser.errors import DataError
from bilstm_parser.tokenizer.boundaries import boundary_decisions, find_tokens
from bilstm_parser.tokenizer.examples import example_sets, multiword_examples, token_examples
from bilstm_parser.tokenizer.expansions import ExpansionCounts
from bilstm_parser.tokenizer.gold import GoldText, ending_counts, form_counts, learn_gaps
from bilstm_parser.tokenizer.lexicon import Lexicon
from bilstm_parser.tokenizer.multiword import SplitRules
from bilstm_parser.tokenizer.sample import (
    MOST_TOKENS,
    GoldSentence,
    sample_sentences,
    without_misleading_typos,
    without_word_lists,
)
from bilstm_parser.tokenizer.sentences import sentence_decisions
from bilstm_parser.tokenizer.text_counts import count_usage, in_parts
from bilstm_parser.tokenizer.text_examples import TextExamples
from bilstm_parser.tokenizer.tokenizer import Tokenizer
from bilstm_parser.tokenizer.tuning import joined_gaps, joined_lexicons, joined_rules
from bilstm_parser.tokenizer.variants import (
    is_shuffled,
    narrowed,
    recased,
    reshuffled,
    shows_spacing,
    with_guessed_spacing,
    with_invented_abbreviations,
    with_joined_elisions,
)

_FOLDS = 10
_MOST_SHUFFLES = 3
_MOST_SLOTS = 1 << 18
_SLOTS_PER_TOKEN = 16
_SLOTS_FOR_TEXT = 100_000
_GUESSED_SPACING = (
    "the training set hardly shows where its text had no spaces (by SpaceAfter=No or # text), so "
    "the tokeniser learns from guessed spacing: it will split off punctuation and segment scripts "
    "without spaces, but will not split a word such as don't"
)
_NOTABLE_LIST_SHARE = 0.01  # of the sentences; a treebank from the web has a few lists of its own
_WORD_LIST = (
    "%d sentences of one word look like a word list, so the tokeniser learns no sentence ends from "
    "them; a list of words is better given as --lexicon"
)
log = logging.getLogger(__name__)


class _Tables:
    """Makes the lexicons and the rules of any part of a treebank."""

    def __init__(self, text: GoldText, before: Tokenizer | None) -> None:
        self._forms, self._endings = form_counts(text), ending_counts(text)
        self._expansions, self._before = ExpansionCounts(text), before

    def of(self, counted: Bools) -> tuple[Lexicon, Lexicon, SplitRules]:
        forms, endings = self._forms.lexicon(counted), self._endings.lexicon(counted)
        rules, old = self._expansions.rules(counted), self._before
        if old is None:
            return forms, endings, rules
        return (
            joined_lexicons(old.lexicon, forms),
            joined_lexicons(old.endings, endings),
            joined_rules(old.rules, rules),
        )


def fit_tokenizer(
    treebank: Iterable[Sentence], text: Iterable[str] = (), before: Tokenizer | None = None
) -> Tokenizer:
    """`text` is plain paragraphs. A tokeniser `before` keeps what the data does not contradict.

    The same data always gives the same tokeniser. It is read once.
    """
    sample, entries, guessed = _sample(treebank)
    whole = GoldText([*sample, *entries])
    tables, parts = _Tables(whole, before), in_parts(text)
    gaps = learn_gaps(GoldText([*sample, *entries, *guessed]) if guessed else whole, bool(parts))
    usage = count_usage(parts, gaps)
    if before:
        gaps, usage = joined_gaps(before.gaps, gaps), usage.over(before.usage)
    slot_count = _SLOTS_PER_TOKEN * len(whole.gold) + (_SLOTS_FOR_TEXT if parts else 1_000)
    for_tokens, for_sentences, for_multiwords = example_sets(min(slot_count, _MOST_SLOTS), before)
    room_for_copies = MOST_TOKENS // len(whole.gold) - 1
    shuffles = min(_MOST_SHUFFLES, room_for_copies) if is_shuffled(sample) and not before else 0

    # Each fold is seen through the lexicon and rules of the others, as new text will be.
    random = Random(0)
    edges = sorted({len(sample) * fold // _FOLDS for fold in range(_FOLDS + 1)})
    for start, end in pairwise(edges):
        counted = (whole.sentence_of < start) | (whole.sentence_of >= end)
        lexicon, endings, rules = tables.of(counted)
        fold = [*sample[start:end], *guessed[start:end]]
        # In tuning, altered copies would only wear away what was learned before.
        copied = [] if before else fold
        gold = GoldText([*fold, *recased(copied, random), *narrowed(copied, random)])
        invented = with_invented_abbreviations(copied, random)
        for each in (gold, GoldText(invented)) if invented else (gold,):
            for_tokens.add(*token_examples(each, gaps, lexicon, usage))
        for_multiwords.add(*multiword_examples(gold, rules, lexicon, usage))
        for each in (gold, *(GoldText(reshuffled(fold, random)) for _ in range(shuffles))):
            decisions = sentence_decisions(each.clusters, each.tokens, lexicon, endings, usage)
            for_sentences.add(decisions, each.starts_sentence)

    lexicon, endings, rules = tables.of(np.ones(len(whole.gold), bool))
    if entries or before:
        # These must come out as given, now that the lexicon holds them.
        gold = whole if before else GoldText(entries)
        for_tokens.add(*token_examples(gold, gaps, lexicon, usage))
        for_multiwords.add(*multiword_examples(gold, rules, lexicon, usage))
    shown = TextExamples(parts, usage, whole)
    if shown.clusters.size:
        segments, is_open = gaps.segments(shown.clusters)
        decisions = boundary_decisions(shown.clusters, segments, is_open, lexicon, usage)
        for_tokens.add_from_text(decisions, *shown.token_answers[:, segments.starts])
    token_classifier = for_tokens.fit()
    if shown.clusters.size:
        tokens = find_tokens(shown.clusters, gaps, lexicon, usage, token_classifier)
        decisions = sentence_decisions(shown.clusters, tokens, lexicon, endings, usage)
        for_sentences.add_from_text(decisions, *shown.sentence_answers[:, tokens.starts])
    classifiers = token_classifier, for_sentences.fit(), for_multiwords.fit()
    return Tokenizer(lexicon, endings, usage, gaps, rules, *classifiers)


def _sample(
    treebank: Iterable[Sentence],
) -> tuple[list[GoldSentence], list[GoldSentence], list[GoldSentence]]:
    """Its sentences, the entries of its word lists, and any sentences with guessed spacing."""
    everything = without_misleading_typos(sample_sentences(treebank))
    if not everything:
        raise DataError(
            "every FORM is white space, so no tokeniser can be learned; set tokenizer=false"
        )
    sample, entries = without_word_lists(everything)
    if not sample:
        sample, entries = entries, []
    if len(entries) > _NOTABLE_LIST_SHARE * len(everything):
        log.warning(_WORD_LIST, len(entries))
    if shows_spacing(sample):
        return with_joined_elisions(sample), entries, []
    log.info(_GUESSED_SPACING)
    return sample, entries, list(map(with_guessed_spacing, sample))
