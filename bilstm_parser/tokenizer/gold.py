"""Gold sentences laid out as a text, and the tables that are counted from it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from bilstm_parser.arrays import Bools, Ints, where
from bilstm_parser.tokenizer import lexicon
from bilstm_parser.tokenizer.boundaries import MOST_OPEN_KINDS, Gaps, gap_kinds, signs_within_words
from bilstm_parser.tokenizer.characters import COMMA, FULL_STOP, LOWER, SIGN, UPPER
from bilstm_parser.tokenizer.clusters import Clusters, Spans
from bilstm_parser.tokenizer.lexicon import ENDING_SIZES, Lexicon, ending_keys
from bilstm_parser.tokenizer.sample import GoldSentence

_COUNT_STEPS = (1, 2, 3, 5, 10, 30, 100)
_RATE_STEPS = (0.003, 0.02, 0.06, 0.15, 0.3, 0.5, 0.75, 0.93)
_LEAST_ENDING_COUNT = 6
_MOST_TAGS = 127
_LEAST_EXCEPTIONS = 2
_LEAST_EXCEPTION_RATE = 0.002
_MOST_ONE_SIDED = 0.025  # of the uses of a paired sign
_DASHES = "‒–"  # they have the shape of a hyphen


class GoldText:
    def __init__(self, sentences: Sequence[GoldSentence]) -> None:
        gold = [token for sentence in sentences for token in sentence.tokens]
        parts = [f"{token.form} " if token.space_after else token.form for token in gold]
        offsets = np.cumsum([0, *map(len, parts)])[:-1]
        firsts = np.cumsum([0, *(len(sentence.tokens) for sentence in sentences)])[:-1]
        paragraphs = firsts[[sentence.starts_paragraph for sentence in sentences]]
        self.clusters = Clusters("".join(parts), offsets[paragraphs])
        starts = np.searchsorted(self.clusters.starts, offsets, "right") - 1
        kept = where(self.clusters.starts[starts] == offsets)  # no others can be predicted
        self.tokens = Spans.tiling(starts[kept], self.clusters.size)
        self.gold = [gold[token] for token in kept.tolist()]
        self.starts_sentence: Bools = np.isin(kept, firsts)
        self.sentence_of: Ints = np.searchsorted(firsts, kept, "right") - 1
        self.starts_token: Bools = np.zeros(self.clusters.size, bool)
        self.starts_token[self.tokens.starts] = True


def learn_gaps(text: GoldText, has_plain_text: bool) -> Gaps:
    clusters = text.clusters
    gaps = where(~clusters.opens_paragraph)
    shapes = clusters.shapes
    joined = gaps[~text.starts_token[gaps]]
    inside = np.zeros(clusters.size, bool)
    inside[joined] = inside[joined - 1] = True
    signs, counts = np.unique(shapes[inside & (shapes >= SIGN)], return_counts=True)
    inner_signs = signs[counts >= _LEAST_EXCEPTIONS].astype(np.int64)
    if has_plain_text:  # it can show abbreviations and fractions that the treebank lacks
        inner_signs = np.union1d(inner_signs, [FULL_STOP, COMMA])

    gaps = gaps[clusters.spaced[gaps] | (np.maximum(shapes[gaps], shapes[gaps - 1]) < SIGN)]
    kinds, kind_of = np.unique(gap_kinds(clusters, gaps), return_inverse=True)
    exceptions = np.bincount(kind_of, text.starts_token[gaps] != clusters.spaced[gaps])
    least = np.maximum(_LEAST_EXCEPTIONS, _LEAST_EXCEPTION_RATE * np.bincount(kind_of))
    commonest = np.argsort(-exceptions, kind="stable")[:MOST_OPEN_KINDS]
    open_kinds = kinds[commonest[exceptions[commonest] >= least[commonest]]]
    return Gaps(open_kinds, inner_signs, _lone_dashes(text), _paired_signs(text, inner_signs))


def _lone_dashes(text: GoldText) -> Ints:
    """Those that the treebank lacks, or nearly always cuts off from the words that they touch."""
    signs, _ = signs_within_words(text.clusters)
    joined = text.clusters.points[signs[~text.starts_token[signs]]]
    lone = [dash for dash in map(ord, _DASHES) if (joined == dash).sum() < _LEAST_EXCEPTIONS]
    return np.array(lone, np.int64)


def _paired_signs(text: GoldText, inner_signs: Ints) -> Ints:
    signs, kinds = signs_within_words(text.clusters)
    one_sided = text.starts_token[signs] != text.starts_token[signs + 1]
    paired = [
        kind
        for kind in np.append(2 * inner_signs, 2 * inner_signs + 1).tolist()
        if one_sided[kinds == kind].sum() <= _MOST_ONE_SIDED * (kinds == kind).sum()
    ]
    return np.array(paired, np.int64)


class FormCounts:
    """Makes the lexicon of any part of a text."""

    def __init__(self, text: GoldText, hashes: Ints, least_count: int = 1) -> None:
        """`hashes` is [way, token]: a token counts for its key in each way."""
        self._keys, key_of = np.unique(hashes, return_inverse=True)
        self._key_of = key_of.reshape(hashes.shape)
        self._least_count = least_count
        self._tags = _tag_numbers([token.tag for token in text.gold])
        self._fine_tags = _tag_numbers([token.fine_tag for token in text.gold])
        self._verbs = np.array(["VERB" in token.tag or "AUX" in token.tag for token in text.gold])
        self._multiword = np.array([bool(token.words) for token in text.gold])
        self._opens = text.starts_sentence
        self._closes = np.append(text.starts_sentence[1:], True)
        # The entry of a word list says nothing of how sentences begin and end.
        opens_paragraph = np.append(text.clusters.opens_paragraph[text.tokens.starts], True)
        self._in_context = ~(opens_paragraph[:-1] & opens_paragraph[1:])
        self._shapes = text.clusters.shapes[text.tokens.starts]
        words = where(self._shapes < SIGN)
        self._last_words = np.zeros(len(text.gold), bool)
        self._last_words[words[np.diff(text.sentence_of[words], append=-1) != 0]] = True

    def lexicon(self, counted: Bools) -> Lexicon:
        """From the tokens that are `counted`."""
        counts = self._count(counted)
        facts = np.zeros((len(lexicon.FACTS), len(self._keys)), np.int8)
        facts[lexicon.COUNT] = np.searchsorted(_COUNT_STEPS, counts, "right")
        facts[lexicon.TAG] = self._commonest(self._tags, counted)
        facts[lexicon.FINE_TAG] = self._commonest(self._fine_tags, counted)
        facts[lexicon.VERB] = 2 * self._count(self._verbs & counted) > counts
        facts[lexicon.OPENS] = self._rate(self._opens, counted & self._in_context)
        facts[lexicon.CLOSES] = self._rate(self._closes, counted & self._in_context)
        facts[lexicon.LAST_WORD] = self._rate(self._last_words, counted & self._in_context)
        facts[lexicon.MULTIWORD] = self._rate(self._multiword, counted)
        inner = counted & ~self._opens & np.isin(self._shapes, (LOWER, UPPER))
        facts[lexicon.CAPITAL] = self._rate(self._shapes == UPPER, inner)
        seen = counts >= self._least_count
        return Lexicon.of(self._keys[seen], facts[:, seen])

    def _count(self, tokens: Bools) -> Ints:
        return np.bincount(self._key_of[:, tokens].ravel(), minlength=len(self._keys))

    def _rate(self, flags: Bools, counted: Bools) -> Ints:
        """0 without evidence, 1 for never, and up to 10. Few cases give a middling rate."""
        counts, hits = self._count(counted), self._count(flags & counted)
        steps = 2 + np.searchsorted(_RATE_STEPS, hits / (counts + 1.5))
        return np.where(hits > 0, steps, counts > 0)

    def _commonest(self, tags: Ints, counted: Bools) -> Ints:
        pairs = self._key_of[:, counted] * (_MOST_TAGS + 1) + tags[counted]
        pairs, counts = np.unique(pairs, return_counts=True)
        best = np.zeros(len(self._keys), np.int64)
        forms, tags = np.divmod(pairs, _MOST_TAGS + 1)
        np.maximum.at(best, forms, counts * (_MOST_TAGS + 1) + tags)
        return best % (_MOST_TAGS + 1)


def _tag_numbers(tags: Sequence[str]) -> Ints:
    """The rarest tags share the last number."""
    numbers = {tag: rank for rank, (tag, _) in enumerate(Counter(tags).most_common(), 1)}
    return np.minimum([numbers[tag] for tag in tags], _MOST_TAGS)


def form_counts(text: GoldText) -> FormCounts:
    return FormCounts(text, text.clusters.hashes(*text.tokens)[None])


def ending_counts(text: GoldText) -> FormCounts:
    keys = [ending_keys(text.clusters, text.tokens, size) for size in ENDING_SIZES]
    return FormCounts(text, np.array(keys), _LEAST_ENDING_COUNT)
