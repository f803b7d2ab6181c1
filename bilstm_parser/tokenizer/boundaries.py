"""Where tokens begin.

Most gaps between clusters are settled by the shapes on their two sides: white space cuts, and two
letters stay together. The rest are *open*, and the classifier decides them. The gaps that are cut
or open divide the text into *segments*: runs of letters and single signs in English, syllables in
Vietnamese, and single clusters in Thai.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bilstm_parser import limits
from bilstm_parser.arrays import NONE, Bools, Ints, where
from bilstm_parser.io.storage import Archive, require
from bilstm_parser.tokenizer.addresses import find_addresses
from bilstm_parser.tokenizer.characters import SIGN
from bilstm_parser.tokenizer.classifier import Classifier, Questions
from bilstm_parser.tokenizer.clusters import Clusters, Spans, first_after, last_before
from bilstm_parser.tokenizer.lexicon import CAPITAL, COUNT, OPENS, TAG, Lexicon

# A position is a segment, and the question is whether a token begins with it.
TEMPLATES = """
    space, form@-1, form, form@-2, form@1, form@-3, form@2,
    form@-1 form space, form@-2 form@-1 space@-1, form form@1 space@1,
    form@-2 form@-1 form, form@-1 form form@1, form@-2 form@-1 form form@1,
    outline@-1 outline space, outline@-2 outline@-1 outline space@-1,
    outline@-1 outline outline@1 space@1, outline@-2 outline@-1 outline outline@1,
    outline@-1 outline space@-1 space@1, sign@-1 sign space@-1 space@1,
    form@-1 outline space@1, outline@-1 form space@-1, form@-1 outline outline@1,
    outline@-2 outline@-1 form, form@-2 outline@-1 outline, outline@-1 outline form@1,
    length@-1 outline@-1 outline length, length@-2 outline@-2 outline@-1 length,
    length@-1 outline length@1 outline@1,
    before2 outline, before3 outline, before4 outline, before outline, before,
    outline@-1 after2, outline@-1 after3, outline@-1 after4, outline@-1 after, after,
    before2 after2, before after, before form outline@1, count@-1 outline count@1 space@1,
    count@-2 outline@-1 count space@-1, capital@1 outline@1 outline outline@-1,
    form opens@1 outline@1, form length@-1 outline@-1 opens@1, form length@-1 count@-1 outline@1,
    form count@-1 outline@-1 capital@1, form length@-1 count@-1 outline@-1,
    tag@-1 tag space, tag@-1 form, form@-1 tag, tag@-2 tag@-1 tag tag@1, count@-1 count space,
    left_size right_size cross_size space, cross_size cross_count outline@-1 outline,
    cross_left cross_right cross_count, left_size left_count cross_size,
    right_size right_count cross_size, left_tag right_tag cross_tag,
    left_word cross_size, right_word cross_size, cross_word cross_left, left_word right_word,
    left_word right_tag, left_tag right_word,
    right_size@-1 right_size cross_size, left_size left_size@1 cross_size,
    cross_count@-1 cross_count cross_count@1, cross_size@-1 cross_size cross_size@1
"""
MOST_OPEN_KINDS = 256
_WORD_SEGMENTS = 12  # the longest word that is looked up
_CHUNK_CLUSTERS = 12  # how much of its run without spaces a gap sees on each side


def gap_kinds(clusters: Clusters, gaps: Ints) -> Ints:
    """A gap is named after the cluster that follows it."""
    before = clusters.shapes[gaps - 1].astype(np.int64)
    return before << 32 | clusters.shapes[gaps] << 1 | clusters.spaced[gaps]


@dataclass(frozen=True)
class Gaps:
    """Which gaps the treebank leaves open."""

    open_kinds: Ints  # those that hold white space, or lie between letters or digits
    inner_signs: Ints  # the shapes of the signs that can be a part of a longer token

    def segments(self, clusters: Clusters) -> tuple[Spans, Bools]:
        """The segments, and whether the gap before each is open."""
        is_sign = clusters.shapes >= SIGN
        beside_sign = is_sign.copy()
        beside_sign[1:] |= is_sign[:-1]
        is_open = beside_sign & ~clusters.spaced
        is_open |= self._has_open_kind(clusters)
        is_cut = clusters.spaced | beside_sign
        signs = where(is_sign)
        alone = signs[~self._is_inner_sign(clusters.shapes[signs])]
        is_open[alone] = is_open[alone[alone + 1 < clusters.size] + 1] = False
        is_open &= ~clusters.opens_paragraph
        starts_segment = is_cut | is_open
        addresses = find_addresses(clusters)
        for start, end in zip(addresses.starts.tolist(), addresses.ends.tolist(), strict=True):
            starts_segment[start + 1 : end] = False
            for edge in {start, end} - {clusters.size}:
                starts_segment[edge], is_open[edge] = True, False
        starts = where(starts_segment)
        return Spans.tiling(starts, clusters.size), is_open[starts]

    def to_archive(self) -> Archive:
        return Archive({}, {"open_kinds": self.open_kinds, "inner_signs": self.inner_signs})

    @classmethod
    def from_archive(cls, archive: Archive) -> "Gaps":
        kinds = archive.array("open_kinds", np.int64, None)
        require(len(kinds) <= MOST_OPEN_KINDS, "the tokeniser has too many kinds of gap")
        return cls(kinds, archive.array("inner_signs", np.int64, None))

    def _is_inner_sign(self, shapes: NDArray[np.int32]) -> Bools:
        """Not by `np.isin`, which has a slow import."""
        known = np.sort(self.inner_signs)
        return np.searchsorted(known, shapes) < np.searchsorted(known, shapes, "right")

    def _has_open_kind(self, clusters: Clusters) -> Bools:
        found = np.zeros(clusters.size, bool)
        shapes, spaced = clusters.shapes, clusters.spaced[1:]
        for kind in self.open_kinds.tolist():
            before, after = kind >> 32, (kind & 0xFFFFFFFF) >> 1
            found[1:] |= (shapes[:-1] == before) & (shapes[1:] == after) & (spaced == kind % 2)
        return found


def find_tokens(clusters: Clusters, gaps: Gaps, lexicon: Lexicon, classifier: Classifier) -> Spans:
    segments, is_open = gaps.segments(clusters)
    questions = boundary_questions(clusters, segments, is_open, lexicon)
    starts_token = ~is_open
    starts_token[questions.positions] = classifier.scores(questions) > 0
    return _cut_long_tokens(clusters, Spans.tiling(segments.starts[starts_token], clusters.size))


def boundary_questions(
    clusters: Clusters, segments: Spans, is_open: Bools, lexicon: Lexicon
) -> Questions:
    starts, ends = segments
    spaced = clusters.spaced[starts]
    forms = clusters.hashes(starts, ends)
    facts = lexicon.look_up(forms)
    before = Spans(starts[last_before(spaced)], starts)
    after = Spans(starts, ends[first_after(spaced) - 1])
    attributes = {
        "space": spaced,
        "form": forms,
        "outline": clusters.outlines(segments),
        "sign": clusters.exact_signs(starts),
        "length": np.minimum(ends - starts, 5),
        "count": facts[COUNT],
        "tag": facts[TAG],
        "opens": facts[OPENS],
        "capital": facts[CAPITAL],
        "before": clusters.endings(before, _CHUNK_CLUSTERS),
        "after": clusters.beginnings(after, _CHUNK_CLUSTERS),
    }
    for size in (2, 3, 4):
        attributes[f"before{size}"] = clusters.endings(before, size)
        attributes[f"after{size}"] = clusters.beginnings(after, size)
    attributes |= _known_words(clusters, segments, is_open, lexicon)
    return Questions(attributes, clusters.paragraphs(segments), where(is_open))


def _known_words(
    clusters: Clusters, segments: Spans, is_open: Bools, lexicon: Lexicon
) -> dict[str, NDArray[Any]]:
    """The longest known words that end at each gap (left), start there (right) and cross it."""
    count = len(is_open)
    is_open = np.append(is_open, False)
    sides = ("left", "right", "cross")
    entries = {side: np.full(count + 1, NONE) for side in sides}
    sizes = {side: np.zeros(count + 1, np.int8) for side in sides}
    cross_left = np.zeros(count + 1, np.int8)
    firsts = where(is_open[:-1] | is_open[1:])
    for size in range(1, _WORD_SEGMENTS + 1):
        hashes = clusters.hashes(segments.starts[firsts], segments.ends[firsts + size - 1])
        found = lexicon.index.find(hashes)
        known, found = firsts[found != NONE], found[found != NONE]
        for place in range(size + 1):
            side = "right" if place == 0 else "left" if place == size else "cross"
            entries[side][known + place] = found
            sizes[side][known + place] = size
            if side == "cross":
                cross_left[known + place] = place
        firsts = firsts[is_open[firsts + size]]
    keys = np.append(lexicon.index.keys, 0)
    attributes = {"cross_left": cross_left, "cross_right": sizes["cross"] - cross_left}
    for side in sides:
        attributes[f"{side}_size"] = sizes[side]
        attributes[f"{side}_word"] = keys[entries[side]]
        attributes[f"{side}_count"] = lexicon.facts[COUNT][entries[side]]
        attributes[f"{side}_tag"] = lexicon.facts[TAG][entries[side]]
    return {name: values[:count] for name, values in attributes.items()}


def _cut_long_tokens(clusters: Clusters, tokens: Spans) -> Spans:
    lengths = clusters.ends[tokens.ends - 1] - clusters.starts[tokens.starts]
    cuts = []
    for token in where(lengths > limits.TOKEN_CHARACTERS):
        start = tokens.starts[token]
        while True:
            last_end = clusters.starts[start] + limits.TOKEN_CHARACTERS
            start = np.searchsorted(clusters.ends, last_end, "right")
            if start >= tokens.ends[token]:
                break
            cuts.append(start)
    return Spans.tiling(np.sort([*tokens.starts, *cuts]), clusters.size) if cuts else tokens
