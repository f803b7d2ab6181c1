"""The sign that some treebanks put between the parts of a compound's lemma: `liike#voitto`."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bilstm_parser.arrays import where
from bilstm_parser.tagging import attested
from bilstm_parser.tagging.tagged_words import TaggedWords

_LAST_PART = re.compile(r"(?<=[^\W_])([^\w\s]|_)([^\W_]+)$")
_LEAST_COMPOUNDS, _LEAST_SHARE = 20, 0.02
_USUAL_LAST_PART = 4  # shorter ones are morphemes, which edits handle
_LONG_LEMMA, _SHARE_OF_LONG = 9, 0.15
_LEAST_PARTICLES = 5
_SHORTEST_PART, _LONG_PART, _LONGEST_COMPOUND = 2, 6, 64


class Joint(NamedTuple):
    sign: str
    split_upos: Sequence[str]  # whose compounds have it
    hyphen_upos: Sequence[str]  # whose lemmas have it in place of a hyphen
    particle_labels: Sequence[str] = ()  # of words that it joins to their head's lemma

    @classmethod
    def learn(cls, words: Collection[tuple[str, str, str]]) -> "Joint | None":
        """From distinct forms with their lemmas and UPOS."""
        uses, sizes = Counter[str](), Counter[str]()
        for form, lemma, _ in words:
            if not lemma.isalpha() and (found := _LAST_PART.search(lemma)) and found[1] not in form:
                uses[found[1]] += 1
                sizes[found[1]] += len(found[2])
        sign = max(sorted(uses), key=uses.__getitem__, default="")
        is_usual = uses[sign] >= max(_LEAST_COMPOUNDS, _LEAST_SHARE * len(words))
        if not is_usual or sizes[sign] < _USUAL_LAST_PART * uses[sign]:
            return None
        split: dict[str, float] = {}
        replaced = Counter[str]()
        for form, lemma, upos in words:
            if "-" in form.strip("-0123456789"):
                replaced[upos] += 1 if sign in lemma and "-" not in lemma else -1
            elif len(lemma) >= _LONG_LEMMA:
                split[upos] = split.get(upos, 0) + (sign in lemma) - _SHARE_OF_LONG
        return cls(sign, sorted(upos for upos in split if split[upos] > 1), sorted(+replaced))

    def with_particles(self, words: TaggedWords, lemmas: list[str]) -> tuple["Joint", list[str]]:
        """Learn the labels of particles, as in `belt op`. Also the lemmas without the particles."""
        assert words.trees
        votes, bare = Counter[str](), list(lemmas)
        for label, head, start in self._particles(words, words.trees.labels):
            votes[label] += 1 if lemmas[head].startswith(start) else -1
        labels = sorted(label for label, count in votes.items() if count >= _LEAST_PARTICLES)
        for _, head, start in self._particles(words, labels):
            bare[head] = bare[head].removeprefix(start)
        return self._replace(particle_labels=labels), bare

    def particles(self, words: TaggedWords) -> dict[int, str]:
        """What goes before the lemma of each word that has a particle."""
        return {head: start for _, head, start in self._particles(words, self.particle_labels)}

    def _particles(
        self, words: TaggedWords, labels: Sequence[str]
    ) -> Iterator[tuple[str, int, str]]:
        trees = words.trees
        if trees and labels:
            has_label = np.array([label in labels for label in trees.labels])[trees.label_ids]
            for word in where(has_label & (trees.heads > 0)).tolist():
                form, head = words.forms[words.form_ids[word]], trees.head_words[word]
                yield trees.labels[trees.label_ids[word]], int(head), form.lower() + self.sign

    def removed_from(self, lemma: str, form: str) -> str:
        """The lemma as it is written in text."""
        if self.sign in form:
            return lemma
        written, *parts = lemma.split(self.sign)
        for part in parts:
            written += "-" + part if form[len(written) :].startswith("-") else part
        return written or lemma

    def added_to(self, lemma: str, upos: str, flags_of: Callable[[str], int]) -> str:
        parts = lemma.split("-")
        replaced = upos in self.hyphen_upos and all(parts) and parts[-1].isalpha()
        if upos in self.split_upos and len(lemma) <= _LONGEST_COMPOUND:
            parts = [self._split(part, flags_of) for part in parts]
        return (self.sign if replaced else "-").join(parts)

    def _split(self, word: str, flags_of: Callable[[str], int]) -> str:
        lower = word.lower()
        if not word.isalpha() or len(lower) != len(word) or flags_of(lower) & attested.WHOLE:
            return word
        best, best_worth = 0, 0.0
        for place in range(_SHORTEST_PART, len(word) - _SHORTEST_PART):
            if last := flags_of(lower[place:]):
                worth = _worth(flags_of(lower[:place]), place, last, len(word) - place)
                if worth > best_worth:
                    best, best_worth = place, worth
        if not best:
            return word
        return self.sign.join(self._split(part, flags_of) for part in (word[:best], word[best:]))


def _worth(first: int, first_size: int, last: int, last_size: int) -> float:
    """The log-odds of a split, by the flags and sizes of its parts. Fitted on Finnish and Dutch."""
    return (
        -11.3
        + 1.7 * bool(first & attested.STARTS_COMPOUNDS)
        + 1.2 * bool(first & attested.IN_TEXT)
        + 0.7 * bool(first & attested.LEMMA_OF_ANY_UPOS)
        + 2.0 * bool(last & attested.ENDS_COMPOUNDS)
        + 0.4 * bool(last & attested.LEMMA_OF_ANY_UPOS)
        + 0.9 * min(first_size, _LONG_PART)
        + 1.0 * min(last_size, _LONG_PART)
    )
