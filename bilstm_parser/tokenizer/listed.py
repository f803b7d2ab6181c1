"""The forms of a user's lexicon, which stay one token each."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from bilstm_parser import limits
from bilstm_parser.arrays import NONE, where
from bilstm_parser.document.surface import single_spaced
from bilstm_parser.hash_index import Index
from bilstm_parser.tokenizer.characters import SIGN, WIDE
from bilstm_parser.tokenizer.clusters import Clusters, Spans, form_spans
from bilstm_parser.vocabulary.punctuation import plain_form, plain_word


@dataclass(frozen=True)
class ListedForms:
    spellings: frozenset[str]
    index: Index  # of their hashes, which find the candidates
    sizes: list[int]  # in clusters

    @classmethod
    def of(cls, forms: Iterable[str], folds_variants: bool) -> "ListedForms":
        spellings = {_plain(form) for form in forms if form.strip()}
        clusters, spans = form_spans(list(spellings), folds_variants)
        sizes = set((spans.ends - spans.starts).tolist())
        return cls(frozenset(spellings), Index(np.unique(clusters.hashes(*spans))), sorted(sizes))

    def kept_whole(self, clusters: Clusters, tokens: Spans) -> Spans:
        """A listed form inside a longer token leaves that alone: `mail` does not cut `e-mail`."""
        starts_token = np.zeros(clusters.size + 1, bool)
        starts_token[tokens.starts] = True
        done = 0
        for start, end in sorted(self._cut_forms(clusters, tokens), key=lambda s: (s[0], -s[1])):
            if start >= done:
                starts_token[start:end] = False
                starts_token[[start, end]] = True
                done = end
        return Spans.tiling(where(starts_token[:-1]), clusters.size)

    def not_listed(
        self, multiword: dict[int, tuple[str, ...]], clusters: Clusters, tokens: Spans
    ) -> dict[int, tuple[str, ...]]:
        return {
            token: words
            for token, words in multiword.items()
            if not self._holds(clusters.spelling(tokens.starts[token], tokens.ends[token]))
        }

    def _cut_forms(self, clusters: Clusters, tokens: Spans) -> Iterator[tuple[int, int]]:
        """Where a listed form stands in the text, and a token begins inside it."""
        is_edge = np.append((clusters.shapes >= SIGN) | (clusters.flags & WIDE > 0), True)
        is_edge[clusters.runs.starts] = is_edge[tokens.starts] = True
        edges = where(is_edge[:-1])
        next_tokens = np.append(tokens.starts, clusters.size)[
            np.searchsorted(tokens.starts, edges, "right")
        ]
        paragraph_ends = clusters.paragraph_ends(edges)
        for size in self.sizes:
            starts = edges[(edges + size > next_tokens) & (edges + size <= paragraph_ends)]
            starts = starts[is_edge[starts + size]]
            found = self.index.find(clusters.hashes(starts, starts + size))
            for start in starts[found != NONE].tolist():
                written = clusters.spelling(start, start + size)
                if len(written) <= limits.TOKEN_CHARACTERS and self._holds(written):
                    yield start, start + size

    def _holds(self, written: str) -> bool:
        """A form in small letters also stands for itself with capitals."""
        plain = _plain(written)
        return not self.spellings.isdisjoint((plain, plain[0].lower() + plain[1:], plain.lower()))


def _plain(form: str) -> str:
    return plain_form(plain_word(unicodedata.normalize("NFC", single_spaced(form.strip()))))
