"""Facts about FEATS that overrule the network, such as that German `du` is in the second person.

A small treebank of news has too few words in the first and second person to teach them.
A row has three cells with tabs between them, and docs/model-format.md explains them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bilstm_parser.arrays import NONE, Ints, distinct, kinds, where
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import FEATS, FORM, UPOS
from bilstm_parser.io.storage import Archive, require, require_strings
from bilstm_parser.tagging.tagged_words import Trees
from bilstm_parser.ud.morphology import TIED_TO_TREE, feats_cell, features_in
from bilstm_parser.vocabulary.vocabulary import composed

_ENDING, _SUBJECT, _THE_REST = "*", "subject=", "*"
_LONGEST_ENDING = 8
_OTHER, _SUBJECT_ARC, _AUXILIARY_ARC, _CONJUNCT_ARC = range(4)
_ARCS = {"nsubj": _SUBJECT_ARC, "aux": _AUXILIARY_ARC, "cop": _AUXILIARY_ARC, "conj": _CONJUNCT_ARC}


class Row(NamedTuple):
    tags: frozenset[str]
    needed: frozenset[str]  # of the predicted features
    features: dict[str, str]

    def applied_to(self, cell: str) -> str:
        predicted = features_in(cell)
        kept = predicted if _THE_REST in self.features else TIED_TO_TREE
        found = {name: predicted.get(name, "") for name in kept}
        for name, value in self.features.items():
            choices, own = value.split("/"), predicted.get(name, "")
            found[name] = own if not value or own in choices else choices[0]
        return feats_cell({name: value for name, value in found.items() if value})


@dataclass(frozen=True)
class FeatureTable:
    lines: tuple[str, ...]

    def add_to(self, archive: Archive) -> None:
        archive.description["feature_table"] = list(self.lines)

    @classmethod
    def from_archive(cls, archive: Archive) -> "FeatureTable":
        lines = archive.description["feature_table"]
        require_strings(lines, "the rows of its feature table")
        is_sound = all(
            line.count("\t") == 2 and line.split("\t")[2].isprintable() for line in lines
        )
        require(is_sound, "a row of its feature table is malformed")
        return cls(tuple(lines))

    def correct(self, document: Document, trees: Trees | None) -> None:
        forms, tags, feats = (document.read(column) for column in (FORM, UPOS, FEATS))
        words = where(tags.numbers(self._tags.__contains__) > 0)
        if not len(words):
            return
        subjects = np.full(len(words), NONE)
        if trees and self._reads_subjects:
            subjects = np.append(forms.places, NONE)[_subjects(trees)[words]]
        columns = forms.places[words], subjects, tags.places[words], feats.places[words]
        firsts, ranks = distinct(kinds(*(column - NONE for column in columns)))
        texts = [*forms.values, ""]  # the last is that of NONE
        cases = zip(*(column[firsts].tolist() for column in columns), strict=True)
        cells = [
            self._corrected(texts[form], texts[subject], tags.values[tag], feats.values[cell])
            for form, subject, tag, cell in cases
        ]
        places = np.full(len(forms.places), NONE)
        places[words] = ranks
        document.write(FEATS, cells, places)

    def _corrected(self, form: str, subject: str, tag: str, cell: str) -> str:
        for key in _keys(form, subject):
            for row in self._rows.get(key, ()):
                if tag in row.tags and row.needed.issubset(cell.split("|")):
                    return row.applied_to(cell)
        return cell

    @cached_property
    def _rows(self) -> dict[str, list[Row]]:
        rows: dict[str, list[Row]] = {}
        for line in self.lines:
            keys, conditions, features = line.split("\t")
            needed = frozenset(own for own in conditions.split() if "=" in own)
            row = Row(frozenset(conditions.split()) - needed, needed, features_in(features))
            for key in keys.split():
                rows.setdefault(key, []).append(row)
        return rows

    @cached_property
    def _tags(self) -> set[str]:
        return {tag for rows in self._rows.values() for row in rows for tag in row.tags}

    @cached_property
    def _reads_subjects(self) -> bool:
        return any(key.startswith(_SUBJECT) for key in self._rows)


def _keys(form: str, subject: str) -> Iterator[str]:
    """The most telling first."""
    word = _plain(form)
    yield word
    if subject:
        yield _SUBJECT + _plain(subject)
    for length in range(min(len(word), _LONGEST_ENDING), 0, -1):
        yield _ENDING + word[-length:]


def _plain(form: str) -> str:
    return composed(form).lower().replace("’", "'")


def _subjects(trees: Trees) -> Ints:
    """For each verb or auxiliary, the word that it agrees with. A coordination counts as NONE."""
    by_label = np.array([_ARCS.get(label.partition(":")[0], _OTHER) for label in trees.labels])
    arcs = np.where(trees.heads > 0, by_label[trees.label_ids], _OTHER)
    heads = trees.head_words
    is_subject, auxiliaries = arcs == _SUBJECT_ARC, where(arcs == _AUXILIARY_ARC)
    is_subject[heads[arcs == _CONJUNCT_ARC]] = False
    subjects = np.full(len(arcs), NONE)
    subjects[heads[is_subject]] = where(is_subject)
    subjects[auxiliaries] = subjects[heads[auxiliaries]]
    return subjects
