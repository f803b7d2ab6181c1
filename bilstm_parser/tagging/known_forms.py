"""The lemmas of single forms, found by the form's hash."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bilstm_parser.arrays import Ints
from bilstm_parser.io.storage import Archive, require
from bilstm_parser.tagging.edits import CASINGS, SPELLINGS, UNCHANGED, Edit, casing_of
from bilstm_parser.tagging.hashed_words import finder, packed, sealed, unpacked, word_hash
from bilstm_parser.tagging.tagged_words import WordTags

RENAMED = "", "renamed"  # in place of XPOS and FEATS, in a row that gives the new name of a lemma
_CASING_NAMES = tuple(CASINGS)
_SEALED = len(CASINGS)  # in place of a casing
_MOST_TIMES = 2
_CHECK = b"\0"  # shows that a lemma was unsealed with the right form


class KnownForm(NamedTuple):
    """Its recipe is an edit with a casing or, where other words have no such edit, sealed."""

    key: int  # the hash of the form in lower case
    spelling: str
    tags: WordTags
    times: int  # in the treebank, up to 2; 0 for a row that a lexicon or related treebank gave
    recipe: tuple[Edit, str] | bytes

    @classmethod
    def of(
        cls, form: str, lemma: str, tags: WordTags, times: int, edit: Edit | None
    ) -> "KnownForm":
        lower = form.lower()
        start = word_hash(lower), casing_of(form), tags, min(times, _MOST_TIMES)
        if form == lemma:
            return cls(*start, (UNCHANGED, "own"))
        if edit and (edited := edit.apply(form)):
            for name, change in CASINGS.items():
                if change(edited) == lemma:
                    return cls(*start, (edit, name))
        return cls(*start, sealed(_CHECK + lemma.encode(), lower))

    def lemma(self, form: str) -> str | None:
        """None for a form that only has the same hash."""
        if isinstance(self.recipe, bytes):
            data = sealed(self.recipe, form.lower())
            lemma = data[1:].decode(errors="ignore")
            return lemma if data[:1] == _CHECK and set("\t\r\n\0").isdisjoint(lemma) else None
        edit, casing = self.recipe
        edited = edit.apply(form.lower() if self.spelling == "lower" else form)
        return edited and CASINGS[casing](edited)


@dataclass(frozen=True)
class KnownForms:
    """Rows sorted by key. Among those of one key, the first counts most."""

    tags: list[WordTags]
    edits: list[Edit]
    sealed_lemmas: bytes
    keys: Ints
    spellings: Ints
    tag_ids: Ints
    times: Ints
    casings: Ints
    recipes: Ints  # the number of an edit, or the size of a sealed lemma

    @classmethod
    def of(
        cls, rows: Iterable[KnownForm], tag_ids: dict[WordTags, int], edit_ids: dict[Edit, int]
    ) -> "KnownForms":
        numbers, lemmas = [], []
        for key, spelling, tags, times, recipe in sorted(rows, key=lambda row: row.key):
            if isinstance(recipe, bytes):
                lemmas.append(recipe)
                how = _SEALED, len(recipe)
            else:
                how = _CASING_NAMES.index(recipe[1]), edit_ids[recipe[0]]
            numbers.append((key, SPELLINGS.index(spelling), tag_ids[tags], times, *how))
        columns = np.array(numbers, np.int64).reshape(-1, 6).T.copy()
        return cls(list(tag_ids), list(edit_ids), b"".join(lemmas), *columns)

    def __iter__(self) -> Iterator[KnownForm]:
        return iter(self.reader().rows(0, len(self.keys)))

    def reader(self) -> "KnownFormReader":
        return KnownFormReader(self)

    def add_to(self, archive: Archive) -> None:
        gaps = np.diff(self.keys, prepend=0)
        columns = packed(gaps, self.spellings, self.tag_ids, self.times, self.casings, self.recipes)
        lemmas = np.frombuffer(self.sealed_lemmas, np.uint8)
        archive.add_group("lemmas", {"forms": columns, "sealed": lemmas})

    @classmethod
    def from_archive(
        cls, archive: Archive, tags: list[WordTags], edits: list[Edit]
    ) -> "KnownForms":
        limits = 2**32, len(SPELLINGS), len(tags), _MOST_TIMES + 1, _SEALED + 1, 2**32
        gaps, *others, casings, recipes = unpacked(archive, "lemmas/forms", *limits)
        lemmas = archive.array("lemmas/sealed", np.uint8, None).tobytes()
        is_sealed = casings == _SEALED
        fits = recipes[is_sealed].sum() == len(lemmas) and (recipes[~is_sealed] < len(edits)).all()
        require(fits, "the forms of its lemma lexicon are malformed")
        return cls(tags, edits, lemmas, *[gaps.cumsum(), *others, casings, recipes])


class KnownFormReader:
    """It keeps each row's numbers side by side, so that one look-up reads them all."""

    def __init__(self, forms: KnownForms) -> None:
        self._forms, self._span_of = forms, finder(forms.keys)
        ends = (forms.recipes * (forms.casings == _SEALED)).cumsum()
        columns = forms.keys, forms.spellings, forms.tag_ids, forms.times, forms.casings
        self._numbers = np.array([*columns, forms.recipes, ends], np.uint32).T.copy()

    def rows_for(self, form: str) -> list[KnownForm]:
        """In any letter case."""
        start, end = self._span_of(form.lower())
        return self.rows(start, end) if start < end else []

    def rows(self, start: int, end: int) -> list[KnownForm]:
        forms, found = self._forms, []
        recipe: tuple[Edit, str] | bytes
        for key, spelling, tags, times, casing, number, limit in self._numbers[start:end].tolist():
            if casing == _SEALED:
                recipe = forms.sealed_lemmas[limit - number : limit]
            else:
                recipe = forms.edits[number], _CASING_NAMES[casing]
            found.append(
                KnownForm._make((key, SPELLINGS[spelling], forms.tags[tags], times, recipe))
            )
        return found
