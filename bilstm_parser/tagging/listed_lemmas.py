"""The lemmas that a user lists for `parse`, which overrule the model's."""

from collections.abc import Iterable

from bilstm_parser.tagging.lemma_lexicon import Listed
from bilstm_parser.vocabulary.punctuation import plain_word


class ListedLemmas:
    def __init__(self, rows: Iterable[Listed]) -> None:
        self._rows: dict[str, list[tuple[str, str]]] = {}
        for form, lemma, upos in rows:
            if lemma:
                self._rows.setdefault(plain_word(form), []).append((lemma, upos))

    def find(self, form: str, upos: str) -> tuple[str, str] | None:
        """A lemma, and the UPOS that is listed with it: this one, if there is a choice.

        A listed form may also stand with a capital, or in capitals.
        """
        plain = plain_word(form)
        spellings = [plain, plain[:1].lower() + plain[1:]]
        if plain.isupper():
            spellings += [plain.capitalize(), plain.lower()]
        rows = [row for spelling in spellings for row in self._rows.get(spelling, ())]
        return min(rows, key=lambda row: (row[1] != upos, row[1] != ""), default=None)
