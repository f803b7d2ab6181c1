"""How usual a value is in the file itself, judged by the other words in a like context."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

Contexts = Sequence[Hashable]  # of one word, from the widest to the narrowest

_SMOOTHING = 2  # a wider context counts as this many words of the next narrower one
_UNSEEN = 0.01


class Usage:
    def __init__(self, contexts: Iterable[Contexts], values: Iterable[Hashable]) -> None:
        self._contexts, self._values = list(contexts), list(values)
        self._totals = Counter(place for own in self._contexts for place in enumerate(own))
        self._counts = Counter(
            (place, value)
            for own, value in zip(self._contexts, self._values, strict=True)
            for place in enumerate(own)
        )

    def log_share(self, word: int, value: Hashable) -> float:
        """Of this value in the word's contexts. The word itself is left out."""
        share, is_own = _UNSEEN, value == self._values[word]
        for place in enumerate(self._contexts[word]):
            count, total = self._counts[place, value] - is_own, self._totals[place] - 1
            share = (count + _SMOOTHING * share) / (total + _SMOOTHING)
        return math.log(share)

    def surprise(self, word: int) -> float:
        return -self.log_share(word, self._values[word])
