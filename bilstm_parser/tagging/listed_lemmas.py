"""The lemmas that a user lists for `parse`, which overrule the model's."""

from collections.abc import Iterable

from bilstm_parser.tagging.inflections import Inflection
from bilstm_parser.vocabulary.punctuation import plain_word


class ListedLemmas:
    def __init__(self, inflections: Iterable[Inflection]) -> None:
        self._rows: dict[str, list[Inflection]] = {}
        for row in inflections:
            if row.lemma:
                self._rows.setdefault(plain_word(row.form), []).append(row)

    def row_for(self, form: str, upos: str) -> Inflection | None:
        """A listed form may also stand with a capital, or in capitals. UPOS chooses among rows."""
        plain = plain_word(form)
        spellings = [plain, plain[:1].lower() + plain[1:]]
        if plain.isupper():
            spellings += [plain.capitalize(), plain.lower()]
        rows = [row for spelling in spellings for row in self._rows.get(spelling, ())]
        return min(rows, key=lambda row: (row.upos != upos, row.upos != ""), default=None)
