"""The norms that spaCy's own tokeniser would give, such as `can` and `not` for `ca` and `n't`."""

from collections.abc import Mapping, Sequence

from spacy.attrs import NORM, ORTH
from spacy.tokens import Doc


class Norms:
    def __init__(self, exceptions: Mapping[str, Sequence[Mapping[int, str]]]) -> None:
        """From a language's `tokenizer_exceptions`: the tokens of each text."""
        self._norms = {
            tuple(token[ORTH] for token in tokens): [token.get(NORM) for token in tokens]
            for tokens in exceptions.values()
            if any(NORM in token for token in tokens)
        }
        self._first_forms = {forms[0] for forms in self._norms}
        self._longest = max(map(len, self._norms), default=0)

    def add_to(self, doc: Doc, forms: Sequence[str], spaces: Sequence[bool]) -> None:
        """Wherever the document has the tokens of an exception, with no space between them."""
        done = 0
        for start in [place for place, form in enumerate(forms) if form in self._first_forms]:
            if start < done:
                continue
            for end in range(min(start + self._longest, len(forms)), start, -1):
                norms = self._norms.get(tuple(forms[start:end]))
                if norms and not any(spaces[start : end - 1]):
                    for place, norm in enumerate(norms, start):
                        doc[place].norm_ = norm or doc[place].norm_
                    done = end
                    break
