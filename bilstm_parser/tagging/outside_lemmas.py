"""The lemmas of a lexicon or of related treebanks, as far as they follow the treebank's ways.

The words that both have are the test. A kind of row that mostly fails it is dropped, whether the
kind is a UPOS, a set of features, an edit or a lemma.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache

import numpy as np

from bilstm_parser.arrays import NONE, where
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import FORM
from bilstm_parser.tagging.analyses import Analysis, analyses_of, gold_lemmas, tagged_words
from bilstm_parser.tagging.compounds import Joint
from bilstm_parser.tagging.edits import UNCHANGED, Edit
from bilstm_parser.tagging.inflections import Inflection
from bilstm_parser.tagging.tagged_words import is_typo, only_upos

_Row = tuple[str, str, str, str]  # form, lemma, UPOS and FEATS
_LEAST_AGREEMENT = 0.75
_LEAST_RESPELLED = 5


class Conventions:
    def __init__(self, gold: Sequence[Analysis], joint: Joint | None) -> None:
        """The lemmas of `gold` have no joints."""
        self._joint = joint
        self._lemmas: dict[tuple[str, str], set[str]] = {}
        self._added_signs: set[str] = set()
        for own in gold:
            if not is_typo(own.tags):
                for upos in (own.tags[0], ""):
                    self._lemmas.setdefault((own.form.lower(), upos), set()).add(own.lemma.lower())
                self._added_signs |= set(own.lemma) - set(own.form)

    def of_lexicon(self, inflections: Iterable[Inflection]) -> list[Analysis]:
        rows = ((form.lower(), lemma.lower(), upos, "") for form, lemma, upos in inflections)
        return self._agreeing([row for row in rows if row[1] and " " not in row[0]])

    def of_related(self, related: Sequence[Analysis]) -> list[Analysis]:
        """The commonest lemma of each form with its UPOS and features."""
        rows: dict[tuple[str, str, str], _Row] = {}
        for form, lemma, tags, *_ in related:
            if not is_typo(tags):
                written = self._joint.removed_from(lemma, form) if self._joint else lemma
                row = form.lower(), written.lower(), tags[0], tags[2]
                rows.setdefault((row[0], *row[2:]), row)
        sentences: defaultdict[str, set[int]] = defaultdict(set)
        for own in related:
            sentences[own.form.lower()].add(own.sentence)
        only = {form: min(own) for form, own in sentences.items() if len(own) == 1}
        agreeing = self._agreeing(list(rows.values()))
        return [own._replace(sentence=only.get(own.form, NONE)) for own in agreeing]

    def _agreeing(self, rows: list[_Row]) -> list[Analysis]:
        rows = self._respelled(rows)
        right, wrong = self._verdicts(rows)
        overall = (right[None] + 1) / (right[None] + wrong[None] + 1)
        failed = {kind for kind in wrong if wrong[kind] > right[kind]}

        @cache
        def is_trusted(upos: str) -> bool:
            return right[upos] + 2 * overall >= _LEAST_AGREEMENT * (right[upos] + wrong[upos] + 2)

        kept = []
        for form, lemma, upos, feats in rows:
            if is_trusted(upos) and (lemma.isalpha() or self._has_usual_signs(form, lemma)):
                edit = Edit.between(form, lemma)
                if failed.isdisjoint(_kinds(form, lemma, upos, feats, edit)):
                    kept.append(Analysis(form, lemma, only_upos(upos), edit))
                elif form == lemma and not feats and (upos, "lemma", lemma) not in failed:
                    # A lexicon's headword, such as `rabies`, is a lemma whatever its ending.
                    kept.append(Analysis(form, lemma, only_upos(upos), None))
        return kept

    def _has_usual_signs(self, form: str, lemma: str) -> bool:
        return all(sign.isalpha() or sign in self._added_signs for sign in set(lemma) - set(form))

    def _verdicts(self, rows: list[_Row]) -> tuple[Counter[Hashable], Counter[Hashable]]:
        """How many rows of each kind are right and wrong. The kind None is that of all rows."""
        shared = [row for row in rows if (row[0], row[2]) in self._lemmas]
        explained = {(row[0], row[2]) for row in shared if row[1] in self._lemmas[row[0], row[2]]}
        right, wrong = Counter[Hashable](), Counter[Hashable]()
        for form, lemma, upos, feats in shared:
            kinds = [None, upos, *_kinds(form, lemma, upos, feats, Edit.between(form, lemma))]
            if lemma in self._lemmas[form, upos]:
                right.update(kinds)
            elif (form, upos) not in explained:  # or else it is another word of the same form
                wrong.update(kinds)
        return right, wrong

    def _respelled(self, rows: list[_Row]) -> list[_Row]:
        """Where one edit turns most lemmas of a UPOS into ours, as from infinitives to stems."""
        edits: defaultdict[str, Counter[Edit | None]] = defaultdict(Counter)
        for form, lemma, upos, _ in rows:
            for gold in sorted(self._lemmas.get((form, upos), ())):
                edits[upos][Edit.between(lemma, gold)] += 1
        usual = {
            upos: [edit for edit, count in own.most_common() if edit and count >= _LEAST_RESPELLED]
            for upos, own in edits.items()
            if own[UNCHANGED] < own.total() / 10
        }
        if not any(usual.values()):
            return rows
        return [
            (
                form,
                next(filter(None, (e.apply(lemma) for e in usual.get(upos, ()))), lemma),
                upos,
                f,
            )
            for form, lemma, upos, f in rows
        ]


def _kinds(form: str, lemma: str, upos: str, feats: str, edit: Edit | None) -> Iterator[Hashable]:
    yield upos, "lemma", lemma
    yield upos, "edit", edit
    yield upos, "ending", form[-2:], edit
    if feats:
        yield upos, "features", feats


def in_same_language(related: Corpus, corpus: Corpus) -> list[Analysis]:
    """Of the sentences in which `corpus` knows half as many words as in new ones of its own."""
    counts = Counter[str]()
    for form, count in corpus.counts(FORM).items():
        if form.isalpha():
            counts[form.lower()] += count
    usual_share = 1 - list(counts.values()).count(1) / max(1, counts.total())
    forms, places = related.read(FORM)
    kinds = np.array([(form.isalpha(), form.lower() in counts) for form in forms])[places]
    starts = np.cumsum(related.lengths) - related.lengths
    words, known = np.add.reduceat(kinds, starts, dtype=np.int64).T
    same = where(2 * known > usual_share * words)
    if not len(same):
        return []
    kept = related.select(same)
    return analyses_of(tagged_words(kept), gold_lemmas(kept))
