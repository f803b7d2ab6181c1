"""A fitted tokeniser. docs/tokenizer.md says how it works."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bilstm_parser import limits
from bilstm_parser.arrays import Ints, where
from bilstm_parser.io.storage import Archive
from bilstm_parser.tokenizer.boundaries import Gaps, find_tokens
from bilstm_parser.tokenizer.characters import single_spaced
from bilstm_parser.tokenizer.classifier import Classifier
from bilstm_parser.tokenizer.clusters import Clusters, Spans
from bilstm_parser.tokenizer.lexicon import Lexicon
from bilstm_parser.tokenizer.multiword import Rules, find_multiword_tokens
from bilstm_parser.tokenizer.sentences import cut_long_sentences, likeliest, sentence_questions

_CUT_WINDOW = 4_096  # characters
_CUT_MARGIN = 256  # a boundary nearer than this to an end of the window lacks its context
_CERTAIN = 1 << 32  # above any sum of weights
_PARTS: dict[str, Any] = {
    "lexicon": Lexicon,
    "endings": Lexicon,
    "gaps": Gaps,
    "rules": Rules,
    "token_classifier": Classifier,
    "sentence_classifier": Classifier,
    "multiword_classifier": Classifier,
}


class Tokens(NamedTuple):
    starts: Ints  # in characters
    ends: Ints
    sentence_ends: Ints  # how many tokens there are up to the end of each sentence
    multiword: dict[int, tuple[str, ...]]  # the words of the tokens that have several

    def word_counts(self) -> Ints:
        """For each token."""
        counts = np.ones(len(self.starts), np.int64)
        counts[list(self.multiword)] = list(map(len, self.multiword.values()))
        return counts

    def forms(self, text: str) -> list[str]:
        """White space inside a token becomes one space."""
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [single_spaced(text[start:end]) for start, end in spans]


@dataclass(frozen=True)
class Tokenizer:
    lexicon: Lexicon
    endings: Lexicon
    gaps: Gaps
    rules: Rules
    token_classifier: Classifier
    sentence_classifier: Classifier
    multiword_classifier: Classifier

    def tokenize(
        self, text: str, paragraph_starts: Sequence[int] | Ints = (), split_sentences: bool = True
    ) -> Tokens:
        """No decision looks across the start of a paragraph, which is an offset in `text`.

        Without `split_sentences`, each paragraph is one sentence, however long it is.
        """
        clusters = Clusters(text, paragraph_starts)
        if not clusters.size:
            return Tokens(clusters.starts, clusters.starts, clusters.starts, {})
        tokens = find_tokens(clusters, self.gaps, self.lexicon, self.token_classifier)
        starts, ends = clusters.starts[tokens.starts], clusters.ends[tokens.ends - 1]
        multiword = find_multiword_tokens(
            clusters, tokens, self.lexicon, self.rules, self.multiword_classifier
        )
        if not split_sentences:
            firsts = where(clusters.opens_paragraph[tokens.starts])
            return Tokens(starts, ends, Spans.tiling(firsts, len(starts)).ends, multiword)
        scores = self._sentence_scores(clusters, tokens)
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
        clusters = Clusters(text[start:])
        if not clusters.size:
            return len(text)
        tokens = find_tokens(clusters, self.gaps, self.lexicon, self.token_classifier)
        offsets = start + clusters.starts[tokens.starts]
        scores = self._sentence_scores(clusters, tokens)
        has_context = (offsets >= start + _CUT_MARGIN) & (offsets <= len(text) - _CUT_MARGIN)
        scores[1:] += _CERTAIN * has_context[1:]
        scores[0] = -_CERTAIN
        return int(offsets[likeliest(scores)]) or len(text)

    def add_to(self, archive: Archive) -> None:
        parts = {name: getattr(self, name).to_archive() for name in _PARTS}
        archive.description["tokenizer"] = {name: part.description for name, part in parts.items()}
        for name, part in parts.items():
            archive.add_group(f"tokenizer/{name}", part.arrays)

    @classmethod
    def from_archive(cls, archive: Archive) -> "Tokenizer":
        parts = {}
        for name, kind in _PARTS.items():
            description = archive.description["tokenizer"][name]
            parts[name] = kind.from_archive(
                Archive(description, archive.group(f"tokenizer/{name}"))
            )
        tokenizer = cls(**parts)
        tokenizer.tokenize("a b")  # fails now, and not later, if a template names no attribute
        return tokenizer

    def _sentence_scores(self, clusters: Clusters, tokens: Spans) -> Ints:
        """By token: positive if a sentence begins with it."""
        questions = sentence_questions(clusters, tokens, self.lexicon, self.endings)
        scores = np.full(len(tokens.starts), _CERTAIN)
        scores[questions.positions] = self.sentence_classifier.scores(questions)
        return scores
