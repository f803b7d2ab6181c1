"""Word forms as rows of a model's tables, worked out once for each distinct form."""

from collections.abc import Sequence

import numpy as np

from bilstm_parser.arrays import Ints
from bilstm_parser.config import BiaffineConfig, Config
from bilstm_parser.vocabulary.spelling import grams
from bilstm_parser.vocabulary.vocabulary import ROOT, UNKNOWN, Vocabulary, word_key

_MOST_FORMS = 100_000
_MOST_CHARACTERS = 2_000_000
WORD, VECTOR, GRAMS = 0, 1, slice(2, None)  # the columns of an entry


class Lexicon:
    """A cache of bounded size. It changes, so threads must not share one."""

    rows: Ints

    def __init__(self, vocabulary: Vocabulary, config: Config) -> None:
        self.vocabulary = vocabulary
        self._config = config
        self._forget()

    def entries(self, forms: Sequence[str]) -> Ints:
        """A row for ROOT, and then one for each of these distinct forms."""
        if len(self._numbers) > _MOST_FORMS or self._characters > _MOST_CHARACTERS:
            self._forget()
        numbers = self._numbers
        if new := [form for form in forms if form not in numbers]:
            first, end = len(numbers) + 1, len(numbers) + 1 + len(new)
            if end > len(self.rows):
                self.rows = np.pad(self.rows, ((0, 2 * end - len(self.rows)), (0, 0)))
            self.rows[first:end] = list(map(self._row, new))
            numbers.update(zip(new, range(first, end), strict=True))
            self._characters += sum(map(len, new))
        return self.rows[[0, *map(numbers.__getitem__, forms)]]

    def _forget(self) -> None:
        self._numbers: dict[str, int] = {}
        self._characters = 0
        self.rows = np.full((1, len(self._row("any"))), ROOT, np.int64)
        self.rows[0, VECTOR] = 0

    def _row(self, form: str) -> list[int]:
        vocabulary, config = self.vocabulary, self._config
        word = vocabulary.word_ids.get(word_key(form, config.normalize_words), UNKNOWN)
        row = [word, vocabulary.vector_id(form) if vocabulary.vector_dim else 0]
        if isinstance(config, BiaffineConfig):
            known = vocabulary.gram_ids.get
            row += [known(gram, UNKNOWN) for gram in grams(form, config)]
        return row
