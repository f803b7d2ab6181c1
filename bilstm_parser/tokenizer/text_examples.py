"""Examples for the classifiers, cut from the places where a plain text shows the answer."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from bilstm_parser.arrays import Bools, where
from bilstm_parser.tokenizer import evidence
from bilstm_parser.tokenizer.characters import (
    CASELESS,
    DIGIT,
    LOWER,
    NO_SHAPE,
    WIDE,
)
from bilstm_parser.tokenizer.clusters import Clusters, form_spans
from bilstm_parser.tokenizer.evidence import DECIMAL, FINAL, OTHER, SEPARATING, find_evidence
from bilstm_parser.tokenizer.gold import GoldText
from bilstm_parser.tokenizer.junctions import Junctions
from bilstm_parser.tokenizer.lexicon import Lexicon
from bilstm_parser.tokenizer.usage import PLAIN

_CUT_BY_DEFAULT = (FINAL, evidence.FINAL_AND_ABBREVIATING, SEPARATING)
_CONTEXT = 160  # clusters on each side
_MOST_OF_A_KIND = 250
_MOST_OF_A_WORD = 12
_LONG = 4  # clusters; the full stop after a shorter word is harder to judge
_MOST_SIGNS = 4  # between two sentences
_UNSPACED_SHARE = 0.04  # of the boundaries, as people also type them


class Excerpt(NamedTuple):
    before: str  # up to the end of a word
    signs: str  # with their spaces
    after: str  # from the next word on
    role: int  # of the first sign
    boundary: int | None  # where in `signs` a sentence begins, if one does


class _Kind(NamedTuple):
    role: int
    ends_sentence: int
    has_speech_tag: int
    stop: int
    has_more_signs: int
    next_shape: int
    size: int  # of the word, up to _LONG


class TextExamples:
    """Excerpts laid out as paragraphs. Only the gaps around one word's signs have answers."""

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
            if role not in (DECIMAL, SEPARATING):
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
    roles = find_evidence(gold.clusters, text, usage).roles
    conventions = {}
    for role in range(OTHER + 1, DECIMAL + 1):
        cuts = gold.starts_token[text.words.ends[roles == role]]
        conventions[role] = bool(2 * cuts.sum() + (role in _CUT_BY_DEFAULT) > len(cuts))
    return conventions


def _choose_excerpts(parts: Sequence[Sequence[str]], usage: Lexicon) -> list[Excerpt]:
    """As many of each kind, since the rare kinds are those that the treebank lacks."""
    random = Random(0)
    chosen: list[Excerpt] = []
    taken: Counter[object] = Counter()
    for done, part in enumerate(random.sample(parts, len(parts)), 1):
        clusters = form_spans(part)[0]
        text = Junctions.of(clusters)
        quota = _MOST_OF_A_KIND * min(1, 2 * done / len(parts))  # so that many parts have a share
        for kind, words in _candidates(clusters, text, usage).items():
            random.shuffle(words)
            for word in words:
                if taken[kind] >= quota:
                    break
                own = kind, text.hashes[word]
                if taken[own] < _MOST_OF_A_WORD or text.shapes[word] == DIGIT:
                    taken.update((kind, own))
                    chosen.append(_excerpt(clusters, text, word, kind, random))
    return chosen


def _candidates(clusters: Clusters, text: Junctions, usage: Lexicon) -> dict[_Kind, list[int]]:
    stops, roles, ends_sentence, goes_on, has_speech_tag = find_evidence(clusters, text, usage)
    next_shapes = np.minimum(np.roll(text.shapes, -1), CASELESS)  # also across paragraphs
    ends_sentence &= (next_shapes != LOWER) & (text.sign_counts <= _MOST_SIGNS)
    usable = where((goes_on | ends_sentence | has_speech_tag)[:-1])
    sizes = np.minimum(text.words.ends - text.words.starts, _LONG)
    columns = roles, ends_sentence, has_speech_tag, stops, text.sign_counts > 1, next_shapes, sizes
    found = defaultdict(list)
    for word, kind in zip(usable.tolist(), np.array(columns).T[usable].tolist(), strict=True):
        found[tuple(kind)].append(word)
    return {_Kind(*kind): words for kind, words in found.items()}


def _excerpt(
    clusters: Clusters, text: Junctions, word: int, kind: _Kind, random: Random
) -> Excerpt:
    end, following = text.words.ends[word], text.words.starts[word + 1]
    first = max(end - _CONTEXT, 0)
    first += where(clusters.opens_paragraph[first:end]).max(initial=0)
    last = min(following + _CONTEXT, clusters.paragraph_ends(np.array([following]))[0])
    signs = clusters.text[clusters.ends[end - 1] : clusters.starts[following]]
    boundary = len(signs)
    if kind.has_speech_tag:
        signs = random.choice("?!") + signs[1:]
    elif text.next_shapes[word] == NO_SHAPE:  # two paragraphs become two sentences of one
        cut = clusters.starts[end + text.sign_counts[word]] - clusters.ends[end - 1]
        is_hasty = signs == "." and kind.stop == PLAIN and random.random() < _UNSPACED_SHARE
        space = "" if is_hasty or clusters.flags[end - 1] & WIDE else " "
        signs, boundary = signs[:cut] + space + signs[cut:], cut + len(space)
    before, after = clusters.spelling(first, end), clusters.spelling(following, last)
    return Excerpt(before, signs, after, kind.role, boundary if kind.ends_sentence else None)
