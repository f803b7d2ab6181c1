"""How a treebank spells its lemmas, where that holds for all words alike."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from bilstm_parser.vocabulary.punctuation import plain_word

_LEAST_CASES = 3
_MARKED_ENDING = r"(.*\w)([':])[^\W\d]+"


class Habits(NamedTuple):
    kept_signs: str = ""  # though `plain_word` changes them, such as a curly apostrophe
    bared_letters: str = ""  # they lose their accents, as ё does in some Russian treebanks
    halves_doubles: bool = False  # the lemma of `kota-kota` is `kota`
    ending_marks: str = ""  # only endings follow them, as in `Ankara'ya` or `EU:n`
    has_dotless_i: bool = False  # as in Turkish, where the small letter of İ is i

    @classmethod
    def learn(cls, pairs: Collection[tuple[str, str]]) -> "Habits":
        """From distinct forms with their lemmas."""
        kept, bared, halved = Counter[str](), Counter[str](), 0
        marks, dotted = Counter[str](), 0
        for form, lemma in pairs:
            if (plain := plain_word(form)) != form:
                signs, stand_ins = set(form) - set(plain), set(plain) - set(form)
                kept.update(signs.intersection(lemma))
                kept.subtract(signs if stand_ins.intersection(lemma) else ())
            if not form.isascii():
                for letter, written in zip(form.lower(), lemma.lower(), strict=False):
                    if (bare := _bare(letter)) != letter:  # an accent that stays counts far more
                        bared[letter] += (written == bare) - 4 * (written == letter)
            if _half(form) != form:
                halved += -1 if "-" in lemma else 1
            if parts := re.fullmatch(_MARKED_ENDING, plain):
                marks[parts[2]] += -4 if parts[2] in plain_word(lemma) else 1
            dotted += form.startswith("İ") and lemma.startswith("i")
        kept_signs, bared_letters, ending_marks = (
            "".join(sorted(sign for sign, count in votes.items() if count >= _LEAST_CASES))
            for votes in (kept, bared, marks)
        )
        return cls(
            kept_signs, bared_letters, halved >= _LEAST_CASES, ending_marks, dotted >= _LEAST_CASES
        )

    def word_to_edit(self, form: str) -> str:
        word = plain_word(form)
        if word != form and " " not in form and set(form) - set(word) <= set(self.kept_signs):
            word = form
        return _half(word) if self.halves_doubles else word

    def before_marked_ending(self, form: str) -> str | None:
        parts = re.fullmatch(_MARKED_ENDING, plain_word(form)) if self.ending_marks else None
        return parts[1] if parts and parts[2] in self.ending_marks else None

    def respelled(self, lemma: str) -> str:
        for letter in self.bared_letters:
            lemma = lemma.replace(letter, _bare(letter))
        return lemma


def _bare(letter: str) -> str:
    first, *marks = list(unicodedata.normalize("NFD", letter))
    return first if all(map(unicodedata.combining, marks)) else letter


def _half(form: str) -> str:
    first, _, second = form.partition("-")
    return first if second.isalpha() and first.lower().endswith(second.lower()) else form
