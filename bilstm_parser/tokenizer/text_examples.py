"""Examples for the classifiers, from the places where a plain text shows the answer by itself.

A sentence ends with its paragraph, so two paragraphs in a row show a boundary. It goes on where a
small letter follows. The counts of the whole text tell abbreviations and opening words.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from bilstm_parser.arrays import Bools, Ints, where
from bilstm_parser.tokenizer import usage as kinds
from bilstm_parser.tokenizer.characters import (
    COMMA,
    DIGIT,
    FULL_STOP,
    LOWER,
    NO_SHAPE,
    QUOTE,
    SIGN,
    UPPER,
    WIDE,
)
from bilstm_parser.tokenizer.clusters import Clusters, form_spans
from bilstm_parser.tokenizer.gold import GoldText
from bilstm_parser.tokenizer.junctions import Junctions
from bilstm_parser.tokenizer.lexicon import Lexicon
from bilstm_parser.tokenizer.usage import TEXT_CAPITAL, stop_kinds

# What the first sign after a word is. The treebank decides whether it is cut off the word.
OTHER, FINAL, FINAL_AND_ABBREVIATING, ABBREVIATING, ORDINAL, DECIMAL = range(6)
_CUT_BY_DEFAULT = {FINAL: True, FINAL_AND_ABBREVIATING: True}
_CONTEXT = 160  # characters on each side
_MOST_OF_A_KIND = 400
_MOST_OF_A_WORD = 12
_SHORT = 4  # clusters of an unknown abbreviation
_UNSPACED_SHARE = 0.04  # of the boundaries, as people also type them


class Excerpt(NamedTuple):
    before: str  # up to the end of a word
    signs: str  # with their spaces
    after: str  # from the next word on
    role: int  # of the first sign
    boundary: int | None  # where in `signs` a sentence begins, if one does


class TextExamples:
    def __init__(self, parts: Sequence[Sequence[str]], usage: Lexicon, gold: GoldText) -> None:
        excerpts = _choose_excerpts(parts, usage)
        is_cut = _conventions(gold, usage)
        texts = [excerpt.before + excerpt.signs + excerpt.after for excerpt in excerpts]
        self.clusters = form_spans(texts)[0]
        cuts: dict[int, bool] = {}
        boundaries, stretches, offset = [], [], 0
        for (before, signs, _, role, boundary), text in zip(excerpts, texts, strict=True):
            first_sign = offset + len(before)
            if role != OTHER:
                cuts[first_sign] = is_cut[role]
            if role == DECIMAL or (role == FINAL and len(signs) == 1):
                cuts[first_sign + 1] = is_cut[role]
            if boundary is not None:
                boundaries.append(first_sign + boundary)
            if role != DECIMAL:
                stretches.append((first_sign + 1, first_sign + len(signs) + 1))
            offset += len(text)
        # [2, cluster]: whether a token or a sentence begins there, and whether that is known
        made = [offset for offset, cut in cuts.items() if cut]
        judged = [offset for stretch in stretches for offset in range(*stretch)]
        self.token_answers = np.array([self._marked(made), self._marked([*cuts])])
        self.sentence_answers = np.array([self._marked(boundaries), self._marked(judged)])

    def _marked(self, offsets: list[int]) -> Bools:
        is_marked = np.zeros(len(self.clusters.text) + 1, bool)
        is_marked[offsets] = True
        return is_marked[self.clusters.starts]


def _conventions(gold: GoldText, usage: Lexicon) -> dict[int, bool]:
    """For each role, whether the treebank mostly cuts such a sign off its word."""
    text = Junctions.of(gold.clusters)
    roles, _, _ = _read_junctions(gold.clusters, text, usage)
    conventions = {}
    for role in (FINAL, FINAL_AND_ABBREVIATING, ABBREVIATING, ORDINAL, DECIMAL):
        cuts = gold.starts_token[text.words.ends[roles == role]]
        conventions[role] = bool(2 * cuts.sum() + _CUT_BY_DEFAULT.get(role, False) > len(cuts))
    return conventions


def _read_junctions(
    clusters: Clusters, text: Junctions, usage: Lexicon
) -> tuple[Ints, Bools, Bools]:
    """By word: the role of its first sign, and whether its sentence surely goes on, or ends."""
    starts, ends = text.words
    stops = np.append(stop_kinds(clusters, usage), 0)[ends] * text.has_stop
    has_bare_stop = text.has_stop & text.has_space & (text.sign_counts == 1)
    capitals = usage.look_up(text.hashes)[TEXT_CAPITAL]
    next_capitals = np.roll(capitals, -1)
    is_initial = stops == kinds.LETTER
    before_small, before_digit = text.next_shapes == LOWER, text.next_shapes == DIGIT
    before_capital = text.next_shapes == UPPER
    before_opener = before_capital & (next_capitals == 1) & ~np.roll(is_initial, -1)
    before_name = before_capital & (
        (next_capitals == 0) | (next_capitals > 2) | np.roll(is_initial, -1)
    )

    # Small letters prove nothing in a paragraph that begins a sentence with one.
    is_careless = (has_bare_stop & before_small & (stops == kinds.PLAIN)) | (
        text.is_first & (text.shapes == LOWER)
    )
    paragraphs = np.cumsum(text.is_first)
    is_careful = np.bincount(paragraphs, is_careless)[paragraphs] == 0

    abbreviates = np.isin(stops, (kinds.ABBREVIATION, kinds.PREFIX, kinds.DOTTED))
    may_abbreviate = (stops == kinds.AMBIGUOUS) | (
        (stops == kinds.UNKNOWN) & (ends - starts <= _SHORT)
    )
    goes_on = (abbreviates | may_abbreviate | is_initial) & before_small & is_careful
    goes_on |= (abbreviates | (stops == kinds.AMBIGUOUS)) & before_digit
    goes_on |= (abbreviates | (is_initial & (text.shapes == UPPER))) & before_name
    goes_on |= (stops == kinds.PREFIX) & before_capital
    goes_on &= has_bare_stop
    goes_on |= (stops == kinds.PREFIX) & text.has_space & ~text.is_last
    goes_on |= (abbreviates | may_abbreviate) & text.has_comma
    is_ordinal = (
        has_bare_stop & (stops == kinds.ORDINAL) & (before_small | before_name) & ~text.is_first
    )
    is_decimal = (text.shapes == DIGIT) & before_digit & ~text.has_space & (text.sign_counts == 1)
    is_decimal &= (text.first_signs == FULL_STOP) | (text.first_signs == COMMA)

    ends_sentence = (
        has_bare_stop & before_opener & ~goes_on & ~text.is_first & (stops != kinds.AMBIGUOUS)
    )
    ends_sentence |= has_bare_stop & before_capital & (stops == kinds.AMBIGUOUS) & (capitals == 1)
    ends_sentence |= text.is_last & (text.terminal_counts > 0) & (stops != kinds.PREFIX)
    roles = np.full(len(starts), OTHER)
    roles[ends_sentence & text.has_stop] = FINAL
    roles[ends_sentence & abbreviates] = FINAL_AND_ABBREVIATING
    roles[goes_on], roles[is_ordinal], roles[is_decimal] = ABBREVIATING, ORDINAL, DECIMAL
    # A small letter after a quoted question shows a speech tag, and after `Name!` a title.
    is_title = (
        (text.shapes == UPPER) & (capitals > 1) & np.roll(text.sign_counts == 0, 1) & ~text.is_first
    )
    is_title &= text.first_signs == SIGN + ord("!")
    is_quoted = text.sign_counts > text.terminal_counts
    has_mark = (text.terminal_counts > 0) & (text.first_signs != FULL_STOP) & text.has_space
    goes_on |= has_mark & (is_quoted | is_title) & before_small & is_careful
    return roles, goes_on | is_ordinal | is_decimal, ends_sentence


def _choose_excerpts(parts: Sequence[Sequence[str]], usage: Lexicon) -> list[Excerpt]:
    """As many of each kind, since the rare kinds are those that the treebank lacks."""
    random = Random(0)
    chosen: list[Excerpt] = []
    taken: Counter[object] = Counter()
    for done, part in enumerate(random.sample(parts, len(parts)), 1):
        clusters = form_spans(part)[0]
        text = Junctions.of(clusters)
        quota = _MOST_OF_A_KIND * min(1, 2 * done / len(parts))
        for kind, words in _candidates(clusters, text, usage).items():
            random.shuffle(words)
            for word in words:
                if taken[kind] >= quota:
                    break
                own = kind, text.hashes[word] if text.shapes[word] != DIGIT else None
                if own[1] is None or taken[own] < _MOST_OF_A_WORD:
                    taken.update((kind, own))
                    chosen.append(_excerpt(clusters, text, word, kind, random))
    return chosen


class _Kind(NamedTuple):
    role: int
    ends_sentence: int
    is_speech_tag: int
    stop: int
    has_more_signs: int
    next_shape: int


def _candidates(clusters: Clusters, text: Junctions, usage: Lexicon) -> dict[_Kind, list[int]]:
    roles, goes_on, ends_sentence = _read_junctions(clusters, text, usage)
    ends = text.words.ends
    next_shapes = np.roll(text.shapes, -1)
    # What follows `,"` would also belong to the sentence after `?"`.
    is_speech_tag = (
        (text.first_signs == COMMA) & (text.sign_counts == 2) & (text.next_shapes == UPPER)
    )
    is_speech_tag &= clusters.shapes.take(ends + 1, mode="clip") == QUOTE
    is_speech_tag &= clusters.spaced.take(ends + 2, mode="clip")
    ends_sentence &= (next_shapes != LOWER) & (text.sign_counts <= _SHORT)
    usable = where((goes_on | ends_sentence | is_speech_tag)[:-1])
    stops = np.append(stop_kinds(clusters, usage), 0)[ends]
    columns = (
        roles,
        ends_sentence,
        is_speech_tag,
        stops,
        text.sign_counts > 1,
        np.minimum(next_shapes, DIGIT + 1),
    )
    found = defaultdict(list)
    for word, kind in zip(usable.tolist(), np.array(columns).T[usable].tolist(), strict=True):
        found[tuple(kind)].append(word)
    return {_Kind(*kind): words for kind, words in found.items()}


def _excerpt(
    clusters: Clusters, text: Junctions, word: int, kind: _Kind, random: Random
) -> Excerpt:
    end, following = text.words.ends[word], text.words.starts[word + 1]
    first, last = max(end - _CONTEXT, 0), min(following + _CONTEXT, clusters.size)
    first += where(clusters.opens_paragraph[first:end]).max(initial=0)
    last = (
        following
        + 1
        + where(clusters.opens_paragraph[following + 1 : last]).min(initial=last - following - 1)
    )
    signs = clusters.text[clusters.ends[end - 1] : clusters.starts[following]]
    boundary = len(signs) if kind.ends_sentence else None
    if kind.is_speech_tag:
        signs = random.choice("?!") + signs[1:]
    elif text.next_shapes[word] == NO_SHAPE:
        paragraph = end + text.sign_counts[word]
        cut = clusters.starts[paragraph] - clusters.ends[end - 1]
        is_unspaced = clusters.flags[end - 1] & WIDE or (
            signs == "." and kind.stop == kinds.PLAIN and random.random() < _UNSPACED_SHARE
        )
        closing = signs[:cut] if is_unspaced else f"{signs[:cut]} "
        signs, boundary = closing + signs[cut:], len(closing) if kind.ends_sentence else None
    return Excerpt(
        clusters.spelling(first, end),
        signs,
        clusters.spelling(following, last),
        kind.role,
        boundary,
    )
