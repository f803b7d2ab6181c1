"""What a treebank says of lemmas, as a part of a model. `lemmatizer.py` applies it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import NONE
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import BLANK, FEATS, FORM, LEMMA, UPOS, XPOS
from bilstm_parser.io.storage import Archive, require, require_cells, require_shapes
from bilstm_parser.tagging.edits import Edit, EditStep
from bilstm_parser.tagging.evidence import LemmaEvidence
from bilstm_parser.tagging.inflections import Inflection
from bilstm_parser.tagging.tagged_words import WordTags
from bilstm_parser.vocabulary.vocabulary import composed, numbered

Entry = tuple[str, str, WordTags]  # a form, its lemma and its tags

CASINGS: dict[str, Callable[[str], str]] = {"own": str, "lower": str.lower, "title": str.capitalize}
_LONGEST_EDITED = 64  # aligning a word with its lemma takes quadratic time
_TYPO = "Typo=Yes"
_USUAL_LEMMA_COUNT = 10
_ARRAYS = "tag_ids", "edit_ids", "counts"


def casing_of(form: str) -> str:
    if form == form.lower():
        return "lower"
    if form == form.capitalize():
        return "title"
    return "upper" if form == form.upper() else "mixed"


def is_typo(tags: WordTags) -> bool:
    return _TYPO in tags[2]


def without_typo(tags: WordTags) -> WordTags:
    upos, xpos, feats = tags
    return upos, xpos, "|".join(own for own in feats.split("|") if own != _TYPO) or BLANK


def backwards(form: str) -> str:
    """Sorted by this key, the words with one ending lie together."""
    return form.lower()[::-1]


@dataclass(frozen=True)
class LemmaLexicon:
    """An entry for each distinct analysis, sorted by UPOS and then `backwards`."""

    forms: list[str]
    lemmas: list[str]
    tag_ids: NDArray[np.int32]
    edit_ids: NDArray[np.int32]  # NONE for an entry that says nothing of other words
    counts: NDArray[np.int32]
    tags: list[WordTags]
    edits: list[Edit]
    casings: dict[str, str]  # of a guessed lemma, by "UPOS casing_of(form)"
    listed: tuple[Inflection, ...] = ()

    @classmethod
    def empty(cls) -> "LemmaLexicon":
        """For a model without lemmas, to be overruled. It writes no lemma of its own."""
        nothing = np.zeros(0, np.int32)
        return cls([], [], nothing, nothing, nothing, [], [], {})

    def overruled_by(self, inflections: Sequence[Inflection]) -> "LemmaLexicon":
        return replace(self, listed=(*inflections, *self.listed))

    @classmethod
    def learn(
        cls,
        corpus: Corpus,
        before: "LemmaLexicon | None" = None,
        evidence: LemmaEvidence | None = None,
    ) -> "LemmaLexicon | None":
        """None if the data has no lemmas."""
        seen: Counter[Entry] = Counter(dict(before.analyses()) if before else {})
        rows = corpus.joint_counts(FORM, LEMMA, UPOS, XPOS, FEATS)
        for (form, lemma, upos, xpos, feats), count in rows.items():
            if lemma != BLANK:
                seen[composed(form), composed(lemma), (upos, xpos, feats)] += count
        if not seen:
            return None
        edit_of = {analysis: _edit(*analysis) for analysis in seen}
        entries = sorted(_without_slips(seen, edit_of), key=lambda a: (a[2][0], backwards(a[0]), a))
        tags = numbered(dict.fromkeys(tags for _, _, tags in entries), 0)
        edits = numbered(dict.fromkeys(filter(None, map(edit_of.get, entries))), 0)
        return cls(
            forms=[form for form, _, _ in entries],
            lemmas=[lemma for _, lemma, _ in entries],
            tag_ids=np.array([tags[own] for _, _, own in entries], np.int32),
            edit_ids=np.array([edits.get(edit_of[entry], NONE) for entry in entries], np.int32),
            counts=np.array([seen[entry] for entry in entries], np.int32),
            tags=list(tags),
            edits=list(edits),
            casings=_casings({entry: edit_of[entry] for entry in entries}),
        )

    def analyses(self) -> Iterator[tuple[Entry, int]]:
        tags = map(self.tags.__getitem__, self.tag_ids.tolist())
        return zip(
            zip(self.forms, self.lemmas, tags, strict=True), self.counts.tolist(), strict=True
        )

    def add_to(self, archive: Archive) -> None:
        names = "forms", "lemmas", "tags", "edits", "casings"
        archive.description["lemmas"] = {name: getattr(self, name) for name in names}
        archive.add_group("lemmas", {name: getattr(self, name) for name in _ARRAYS})

    @classmethod
    def from_archive(cls, archive: Archive) -> "LemmaLexicon":
        stored, arrays = archive.description["lemmas"], archive.group("lemmas")
        forms, lemmas, casings = stored["forms"], stored["lemmas"], dict(stored["casings"])
        tags = [(upos, xpos, feats) for upos, xpos, feats in stored["tags"]]
        edits = [_stored_edit(*edit) for edit in stored["edits"]]
        for texts in (forms, lemmas, [tag for own in tags for tag in own]):
            require_cells(texts, "the entries of its lemma lexicon")
        require_shapes(arrays, dict.fromkeys(_ARRAYS, (len(forms),)), np.int32)
        tag_ids, edit_ids, counts = (arrays[name] for name in _ARRAYS)
        require(
            len(lemmas) == len(forms)
            and 0 <= tag_ids.min() <= tag_ids.max() < len(tags)
            and NONE <= edit_ids.min() <= edit_ids.max() < len(edits)
            and set(casings.values()) <= CASINGS.keys(),
            "its lemma lexicon is malformed",
        )
        return cls(forms, lemmas, tag_ids, edit_ids, counts, tags, edits, casings)


def _edit(form: str, lemma: str, tags: WordTags) -> Edit | None:
    if is_typo(tags) or max(len(form), len(lemma)) > _LONGEST_EDITED:
        return None
    return Edit.between(form.lower(), lemma.lower())


def _without_slips(seen: Counter[Entry], edit_of: dict[Entry, Edit | None]) -> list[Entry]:
    """A slip is a common word with a lemma that it has once, and that no other word explains.

    Such is `any` misspelt for `and`, in a treebank that does not mark its typos.
    """
    of_form: Counter[str] = Counter()
    of_pair: Counter[tuple[str, str]] = Counter()
    for (form, lemma, _), count in seen.items():
        of_form[form.lower()] += count
        of_pair[form.lower(), lemma.lower()] += count
    uses = Counter(edit_of.values())

    def is_slip(analysis: Entry) -> bool:
        form, lemma, edit = analysis[0].lower(), analysis[1].lower(), edit_of[analysis]
        unexplained = form != lemma and (edit is None or uses[edit] == 1)
        return unexplained and of_pair[form, lemma] == 1 and of_form[form] > _USUAL_LEMMA_COUNT

    return [analysis for analysis in seen if not is_slip(analysis)]


def _casings(edit_of: dict[Entry, Edit | None]) -> dict[str, str]:
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (form, lemma, (upos, _, _)), edit in edit_of.items():
        if edited := edit and edit.apply(form):
            right = (name for name, change in CASINGS.items() if change(edited) == lemma)
            votes[f"{upos} {casing_of(form)}"].update(right)
    return {kind: max(CASINGS, key=own.__getitem__) for kind, own in votes.items()}


def _stored_edit(removed: str, added: str, steps: list[list[Any]]) -> Edit:
    edit = Edit(removed, added, tuple(EditStep(*step) for step in steps))
    texts = [removed, added, *(text for step in edit.steps for text in step[:2])]
    require_cells(["".join(["x", *texts])], "its edit rules")
    require(all(type(s.kept) is int and s.kept >= 0 for s in edit.steps), "an edit rule is wrong")
    return edit
