"""What UD's rules demand of the LEMMA and FEATS of a word, once its place in the tree is known."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from bilstm_parser.arrays import NONE, Bools, Ints, Layout
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import BLANK, FEATS, LEMMA
from bilstm_parser.ud.rulebook import Rulebook
from bilstm_parser.ud.rules import FUNCTIONS, LABELS, label_kind, tag_kind

_EXTERNAL_TAG = "ExtPos"  # the part of speech that a word or expression acts as
_TYPO = "Typo"
TIED_TO_TREE = _EXTERNAL_TAG, _TYPO


@dataclass(frozen=True)
class RuledTrees:
    """Parsed sentences, with a value for each word. Labels and tags are kinds."""

    rulebook: Rulebook
    layout: Layout
    heads: Ints
    labels: Ints
    tags: Ints

    def fit_lemmas(self, document: Document) -> None:
        document.write(LEMMA, [BLANK], np.where(self._later_parts, 0, NONE))

    def fit_feats(self, document: Document, values: Sequence[str], places: Ints) -> None:
        """Rewrite the predicted FEATS that do not fit. No feature is used that `values` lacks."""
        has_external, is_unsorted, knows_typos = _facts_of(tuple(values))
        knows_external = bool(has_external.any())
        split = self._heads_of(self._later_parts) & knows_typos
        expressions = self._heads_of(self.labels == label_kind("fixed")) & knows_external
        doubtful = (has_external | is_unsorted)[places]
        words = np.flatnonzero(split | expressions | doubtful | self._later_parts)
        cases = zip(*(own[words].tolist() for own in (places, self.labels, self.tags)), strict=True)
        fitted = []
        for word, (place, label, tag) in zip(words.tolist(), cases, strict=True):
            features = {} if self._later_parts[word] else features_in(values[place])
            if split[word]:
                features[_TYPO] = "Yes"
            self._fit_external_tag(features, LABELS[label], tag, bool(expressions[word]))
            fitted.append(feats_cell(features))
        changed = np.full(len(places), NONE, np.int64)
        changed[words] = np.arange(len(words))
        document.write(FEATS, fitted, changed)

    def _fit_external_tag(
        self, features: dict[str, str], label: str, tag: int, in_expression: bool
    ) -> None:
        """The validator judges a word by its ExtPos, if it has one, and no longer by its UPOS."""
        function = FUNCTIONS.get(label) if f"{label}-tag" in self.rulebook.names else None
        external = features.get(_EXTERNAL_TAG)
        if external and (
            label == "punct"
            or (external == "PROPN" and (in_expression or label == "fixed"))
            or (function and not function.suits(tag_kind(external)))
        ):
            del features[_EXTERNAL_TAG]
        if in_expression and function and not function.suits(tag):
            features.setdefault(_EXTERNAL_TAG, function.usual_tag)

    @cached_property
    def _later_parts(self) -> Bools:
        """Of a word that was wrongly split. Older treebanks use goeswith in other ways."""
        current = {"goeswith-tag", "goeswith-adjacent"} <= set(self.rulebook.names)
        return np.logical_and(self.labels == label_kind("goeswith"), current)

    def _heads_of(self, words: Bools) -> Bools:
        rows = self.layout.word_rows
        is_head = np.zeros(self.layout.size, np.bool_)
        is_head[self.layout.start_of[rows[words]] + self.heads[words]] = True
        return is_head[rows]


def features_in(cell: str) -> dict[str, str]:
    pairs = [] if cell == BLANK else [feature.partition("=") for feature in cell.split("|")]
    return {name: value for name, _, value in pairs}


def feats_cell(features: dict[str, str]) -> str:
    written = [f"{name}={value}" if value else name for name, value in features.items()]
    return "|".join(sorted(written, key=str.lower)) or BLANK


@lru_cache
def _facts_of(values: tuple[str, ...]) -> tuple[Bools, Bools, bool]:
    """Which of a model's FEATS have an external tag, which are unsorted, and if any is a typo's."""
    has_external = np.array([f"{_EXTERNAL_TAG}=" in value for value in values])
    is_unsorted = np.array(list(map(_is_unsorted, values)))
    return has_external, is_unsorted, any(f"{_TYPO}=Yes" in value for value in values)


def _is_unsorted(cell: str) -> bool:
    """spaCy, for one, puts NumType before Number, and UD's validator refuses that.

    FEATS that are not written as in UD may have an order of their own.
    """
    written = cell.split("|")
    if written == sorted(written, key=str.lower):
        return False
    return len(written) == sum(map(bool, features_in(cell).values()))
