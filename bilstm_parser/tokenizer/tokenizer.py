"""A fitted tokeniser. Three linear classifiers decide in turn, from hashed features: where tokens
begin, how a multiword token is expanded, and where sentences begin.

They consult two tables. One has each treebank form's frequency, tag and place in sentences. The
other has how plain text uses a word, such as how often a full stop follows it. In training, each
tenth of the treebank is looked up in a table of the other nine, so that unknown words occur.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from bilstm_parser import limits
from bilstm_parser.arrays import NONE, Bools, Ints, where
from bilstm_parser.document.surface import single_spaced
from bilstm_parser.io.storage import Archive, require
from bilstm_parser.tokenizer.boundaries import Gaps, find_tokens
from bilstm_parser.tokenizer.characters import fill_wide_breaks
from bilstm_parser.tokenizer.classifier import CERTAIN, Classifier
from bilstm_parser.tokenizer.clusters import NO_SPANS, Clusters, Spans
from bilstm_parser.tokenizer.lexicon import Lexicon
from bilstm_parser.tokenizer.lines import Lines, hardly_opens, read_lines
from bilstm_parser.tokenizer.marks import outside_notes, settle_marks
from bilstm_parser.tokenizer.multiword import SplitRules, find_multiword_tokens
from bilstm_parser.tokenizer.sentences import (
    after_joined_stops,
    cut_long_sentences,
    likeliest,
    sentence_decisions,
)
from bilstm_parser.tokenizer.usage import TEXT_FACTS

if TYPE_CHECKING:
    from bilstm_parser.tokenizer.listed import ListedForms

_CUT_WINDOW = 4_096  # characters
_CUT_MARGIN = 256  # a boundary nearer than this to an end of the window lacks its context
_PART_READERS: dict[str, Callable[[Archive], Any]] = {
    "lexicon": Lexicon.from_archive,
    "endings": Lexicon.from_archive,
    "usage": partial(Lexicon.from_archive, fact_count=len(TEXT_FACTS)),
    "gaps": Gaps.from_archive,
    "rules": SplitRules.from_archive,
    "token_classifier": Classifier.from_archive,
    "sentence_classifier": Classifier.from_archive,
    "multiword_classifier": Classifier.from_archive,
}


class Tokens(NamedTuple):
    starts: Ints  # in characters
    ends: Ints
    sentence_ends: Ints  # how many tokens there are up to the end of each sentence
    multiword: dict[int, tuple[str, ...]]  # the words of the tokens that have several

    def word_counts(self) -> Ints:
        """For each token."""
        counts = np.ones(len(self.starts), np.int64)
        if self.multiword:
            counts[list(self.multiword)] = list(map(len, self.multiword.values()))
        return counts

    def forms(self, text: str) -> list[str]:
        """White space inside a token becomes one space."""
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [single_spaced(text[start:end]) for start, end in spans]

    def without_wrapping(self, text: str, chosen: list[int], filler: str) -> str:
        """With `filler` for the line ends that stand for no space in the chosen tokens."""
        pieces, done = list[str](), 0
        for start, end in np.column_stack((self.starts, self.ends))[chosen].tolist():
            pieces += text[done:start], fill_wide_breaks(text[start:end], filler)
            done = end
        return "".join([*pieces, text[done:]])


@dataclass(frozen=True)
class Tokenizer:
    lexicon: Lexicon
    endings: Lexicon
    usage: Lexicon  # of the plain text
    gaps: Gaps
    rules: SplitRules
    token_classifier: Classifier
    sentence_classifier: Classifier
    multiword_classifier: Classifier
    folds_variants: bool = True  # those of format 3 learned each width of a character apart
    listed: "ListedForms | None" = None  # the user's, which are not stored

    def keeping_whole(self, forms: Iterable[str]) -> "Tokenizer":
        """One that neither cuts nor expands these forms, which may hold spaces and punctuation."""
        from bilstm_parser.tokenizer.listed import ListedForms  # late, to spare start-up

        return replace(self, listed=ListedForms.of(forms, self.folds_variants))

    def tokenize(
        self, text: str, paragraph_starts: Sequence[int] | Ints = (), split_sentences: bool = True
    ) -> Tokens:
        """No decision looks across the start of a paragraph, which is an offset in `text`.

        Without `split_sentences`, each paragraph is one sentence, however long it is.
        """
        clusters, lines = self._read(text, paragraph_starts)
        if not clusters.size:
            return Tokens(clusters.starts, clusters.starts, clusters.starts, {})
        own, tokens = self._tokens(clusters)
        starts, ends = clusters.starts[tokens.starts], clusters.ends[tokens.ends - 1]
        multiword = find_multiword_tokens(
            clusters, tokens, self.lexicon, self.usage, self.rules, self.multiword_classifier
        )
        if self.listed:
            multiword = self.listed.not_listed(multiword, clusters, tokens)
        if not split_sentences:
            firsts = where(clusters.opens_paragraph[tokens.starts])
            return Tokens(starts, ends, Spans.tiling(firsts, len(starts)).ends, multiword)
        scores = self._sentence_scores(clusters, tokens, lines)
        if self.listed and len(doubtful := after_joined_stops(clusters, own, tokens, self.lexicon)):
            places = np.searchsorted(own.starts, tokens.starts[doubtful])
            scores[doubtful] = self._sentence_scores(clusters, own, lines)[places]
        found = Tokens(starts, ends, Spans.tiling(where(scores > 0), len(starts)).ends, multiword)
        cut = cut_long_sentences(found.sentence_ends, scores, found.word_counts(), starts, ends)
        return found._replace(sentence_ends=cut)

    def likeliest_cut(self, text: str) -> int:
        """Where to cut a paragraph that goes on after `text`: an offset above 0, near its end."""
        start = max(len(text) - _CUT_WINDOW, 0)
        # The window must hold the start of a URL to protect it.
        earlier = text[max(start - limits.TOKEN_CHARACTERS, 0) : start]
        if earlier and not earlier[-1].isspace():
            start -= len(earlier.rsplit(maxsplit=1)[-1])
        clusters, lines = self._read(text[start:], ())
        if not clusters.size:
            return len(text)
        _, tokens = self._tokens(clusters)
        offsets = start + clusters.starts[tokens.starts]
        scores = self._sentence_scores(clusters, tokens, lines)
        has_context = (offsets >= start + _CUT_MARGIN) & (offsets <= len(text) - _CUT_MARGIN)
        scores[1:] += 4 * CERTAIN * has_context[1:]
        scores[0] = -4 * CERTAIN
        return int(offsets[likeliest(scores)]) or len(text)

    def add_to(self, archive: Archive) -> None:
        parts = {name: getattr(self, name).to_archive() for name in _PART_READERS}
        archive.description["tokenizer"] = {name: part.description for name, part in parts.items()}
        archive.description["tokenizer"]["folds_variants"] = self.folds_variants
        for name, part in parts.items():
            archive.add_group(f"tokenizer/{name}", part.arrays)

    @classmethod
    def from_archive(cls, archive: Archive) -> "Tokenizer":
        parts = {}
        for name, read in _PART_READERS.items():
            description = archive.description["tokenizer"][name]
            parts[name] = read(Archive(description, archive.group(f"tokenizer/{name}")))
        folds_variants = archive.description["tokenizer"]["folds_variants"]
        require(type(folds_variants) is bool, "the tokeniser's folds_variants is not true or false")
        tokenizer = cls(**parts, folds_variants=folds_variants)
        # These fail now, and not later, if a template names no attribute.
        tokenizer.tokenize("a b")
        tables = tokenizer.lexicon, tokenizer.usage
        proposals = tokenizer.rules.propose(Clusters(""), NO_SPANS, *tables)
        tokenizer.multiword_classifier.scores(proposals.decisions)
        return tokenizer

    def _read(self, text: str, paragraph_starts: Sequence[int] | Ints) -> tuple[Clusters, Lines]:
        clusters_of = partial(Clusters, text, paragraph_starts, self.folds_variants)
        return read_lines(clusters_of, self._knows)

    def _knows(self, hashes: Ints) -> Bools:
        return (self.lexicon.find(hashes) != NONE) | (self.usage.find(hashes) != NONE)

    def _tokens(self, clusters: Clusters) -> tuple[Spans, Spans]:
        """The model's own, and those with the user's forms kept whole."""
        own = find_tokens(clusters, self.gaps, self.lexicon, self.usage, self.token_classifier)
        return own, self.listed.kept_whole(clusters, own) if self.listed else own

    def _sentence_scores(self, clusters: Clusters, tokens: Spans, lines: Lines) -> Ints:
        """By token: positive if a sentence begins with it."""
        seen = outside_notes(clusters, tokens)
        prose, classifier = tokens.select(seen), self.sentence_classifier
        decisions = sentence_decisions(clusters, prose, self.lexicon, self.endings, self.usage)
        scores = np.full(len(seen), CERTAIN)
        scores[decisions.positions] = classifier.scores(decisions)
        counts = decisions.attribute("count")
        if len(lines.starts):
            odds = lines.log_odds(clusters)[prose.starts].astype(np.int64)
            odds[hardly_opens(clusters, prose, counts, decisions.attribute("opens"))] = 0
            scores += classifier.unit * odds
        settle_marks(scores, classifier.unit, clusters, prose, lines, counts)
        all_scores = np.full(len(tokens.starts), -CERTAIN)
        all_scores[seen] = scores
        return all_scores
