"""Where tokens begin.

Most gaps between clusters are settled by the shapes on their two sides: white space cuts, and two
letters stay together. The rest are *open*, and the classifier decides them. The gaps that are cut
or open divide the text into *segments*: runs of letters and single signs in English, syllables in
Vietnamese, and single clusters in Thai.
"""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from bilstm_parser import limits, native
from bilstm_parser.arrays import Bools, Ints, where
from bilstm_parser.io.storage import Archive, require
from bilstm_parser.tokenizer.addresses import find_addresses
from bilstm_parser.tokenizer.characters import DIGIT, SIGN
from bilstm_parser.tokenizer.classifier import Classifier, PendingDecisions
from bilstm_parser.tokenizer.clusters import Clusters, Spans, among
from bilstm_parser.tokenizer.lexicon import Lexicon
from bilstm_parser.tokenizer.marks import find_notes
from bilstm_parser.tokenizer.usage import COHESION, segment_pairs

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
    cross_count@-1 cross_count cross_count@1, cross_size@-1 cross_size cross_size@1,
    stop space@1, stop outline@1 space@1, stop outline@1 text_capital@1, stop length@-1 outline@-1,
    stop outline@1 text_capital@1 stop@2, stop form@1 outline@1, stop@-1 outline text_capital,
    text_count@-1 text_count outline@-1 outline, after_number outline@-1 outline,
    text_count@-2 outline@-1 text_count, stop text_count@-1 outline@-1 outline@1,
    after_number outline@-1 outline length, stop text_capital@-1 outline@1,
    cohesion outline@-1 outline, cohesion@-1 cohesion cohesion@1, cohesion cross_size,
    cohesion@-1 cohesion, cohesion cohesion@1, cohesion left_size right_size
"""
MOST_OPEN_KINDS = 256
_ATTRIBUTES = tuple(native.attribute_names()[0].split())  # native/segments.c defines them


def gap_kinds(clusters: Clusters, gaps: Ints) -> Ints:
    """A gap is named after the cluster that follows it."""
    before = clusters.shapes[gaps - 1].astype(np.int64)
    return before << 32 | clusters.shapes[gaps] << 1 | clusters.spaced[gaps]


def signs_within_words(clusters: Clusters) -> tuple[Ints, Ints]:
    """The signs that touch a letter or digit on each side, and their kinds.

    A kind is the sign's shape, and whether it lies between two digits.
    """
    shapes = clusters.shapes
    signs = 1 + where(shapes[1:-1] >= SIGN)
    before, after = shapes[signs - 1], shapes[signs + 1]
    within = (
        (before < SIGN) & (after < SIGN) & ~clusters.spaced[signs] & ~clusters.spaced[signs + 1]
    )
    kinds = 2 * shapes[signs].astype(np.int64) + ((before == DIGIT) & (after == DIGIT))
    return signs[within], kinds[within]


@dataclass(frozen=True)
class Gaps:
    """Which gaps the treebank leaves open."""

    open_kinds: Ints  # those that hold white space, or lie between letters or digits
    inner_signs: Ints  # the shapes of the signs that can be a part of a longer token
    lone_signs: Ints  # the code points of dashes that are not, unlike the hyphen that they resemble
    paired_signs: Ints  # the `sign_kinds` that the treebank cuts on both sides or on neither

    def segments(self, clusters: Clusters) -> tuple[Spans, Bools]:
        """The segments, and whether the gap before each is open."""
        marks = np.empty((2, clusters.size), bool)
        native.find_segments(clusters.parts, self._sorted, marks)
        starts_segment, is_open = marks[0], marks[1]
        notes = find_notes(clusters)
        if len(notes.starts):
            edges = np.concatenate([notes.starts, notes.ends[notes.ends < clusters.size]])
            starts_segment[edges], is_open[edges] = True, False
        addresses = find_addresses(clusters)
        for start, end in zip(addresses.starts.tolist(), addresses.ends.tolist(), strict=True):
            starts_segment[start + 1 : end] = False
            for edge in {start, end} - {clusters.size}:
                starts_segment[edge], is_open[edge] = True, False
        starts = where(starts_segment)
        return Spans.tiling(starts, clusters.size), is_open[starts]

    def to_archive(self) -> Archive:
        return Archive({}, {field.name: getattr(self, field.name) for field in fields(self)})

    @classmethod
    def from_archive(cls, archive: Archive) -> "Gaps":
        gaps = cls(*(archive.array(field.name, np.int64, None) for field in fields(cls)))
        require(len(gaps.open_kinds) <= MOST_OPEN_KINDS, "the tokeniser has too many kinds of gap")
        return gaps

    @cached_property
    def _sorted(self) -> tuple[Ints, Ints, Ints]:
        return np.sort(self.open_kinds), np.sort(self.inner_signs), np.sort(self.lone_signs)


def find_tokens(
    clusters: Clusters, gaps: Gaps, lexicon: Lexicon, usage: Lexicon, classifier: Classifier
) -> Spans:
    segments, is_open = gaps.segments(clusters)
    decisions = boundary_decisions(clusters, segments, is_open, lexicon, usage)
    scores = np.zeros(len(is_open), np.int64)
    scores[decisions.positions] = classifier.scores(decisions)
    _pool_paired_scores(scores, clusters, segments, is_open, gaps)
    starts_token = ~is_open | (scores > 0)
    return _cut_long_tokens(clusters, Spans.tiling(segments.starts[starts_token], clusters.size))


def _pool_paired_scores(
    scores: Ints, clusters: Clusters, segments: Spans, is_open: Bools, gaps: Gaps
) -> None:
    """Both sides of a paired sign get their sum, and so do all the signs of a date like 1/2/03."""
    if not np.count_nonzero(is_open[1:] & is_open[:-1]):
        return
    signs, kinds = signs_within_words(clusters)
    places = np.searchsorted(segments.starts, signs, "right") - 1
    paired = among(kinds, gaps.paired_signs) & (segments.starts[places] == signs)
    places, kinds = places[paired], kinds[paired]
    undecided = is_open[places] & np.append(is_open, False)[places + 1]
    places, kinds = places[undecided], kinds[undecided]
    goes_on = np.zeros(len(places), bool)
    goes_on[1:] = (np.diff(places) == 2) & (np.diff(kinds) == 0) & (kinds[1:] % 2 == 1)
    groups = np.cumsum(~goes_on)
    scores[places] = scores[places + 1] = np.bincount(groups, scores[places] + scores[places + 1])[
        groups
    ]


def boundary_decisions(
    clusters: Clusters, segments: Spans, is_open: Bools, lexicon: Lexicon, usage: Lexicon
) -> PendingDecisions:
    values = np.empty((len(_ATTRIBUTES), len(is_open)), np.int64)
    native.describe_segments(clusters.parts, segments, is_open, lexicon.parts, usage.parts, values)
    decisions = PendingDecisions(_ATTRIBUTES, values, values[0], where(is_open))
    seconds, pairs = segment_pairs(clusters, segments, is_open)
    if len(seconds):
        decisions.attribute("cohesion")[seconds] = 1 + usage.look_up(pairs)[COHESION]
    return decisions


def _cut_long_tokens(clusters: Clusters, tokens: Spans) -> Spans:
    if len(clusters.text) <= limits.TOKEN_CHARACTERS:
        return tokens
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
