"""What a model knows of lemmas. `lemma_fitting.py` learns it, and `lemmatizer.py` applies it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from bilstm_parser.io.storage import Archive, require, require_cells, require_strings
from bilstm_parser.tagging.affixes import Affix, Affixes
from bilstm_parser.tagging.attested import Attested
from bilstm_parser.tagging.compounds import Joint
from bilstm_parser.tagging.edits import CASINGS, UNCHANGED, Edit, EditStep
from bilstm_parser.tagging.habits import Habits
from bilstm_parser.tagging.known_forms import KnownForm, KnownForms
from bilstm_parser.tagging.tree_lemmas import TreeLemmas
from bilstm_parser.vocabulary.vocabulary import numbered

if TYPE_CHECKING:
    from bilstm_parser.document.corpus import Corpus
    from bilstm_parser.tagging.evidence import LemmaEvidence

Listed = tuple[str, str, str]  # a user's form, lemma and UPOS, as in an `Inflection`


@dataclass(frozen=True)
class LemmaLexicon:
    forms: KnownForms
    beginnings: Affixes
    endings: Affixes
    attested: Attested
    casings: dict[str, str] = field(default_factory=dict)  # of a guessed lemma, by `casing_kinds`
    by_tree: TreeLemmas = field(default_factory=dict)
    joint: Joint | None = None
    habits: Habits = field(default_factory=Habits)
    listed: tuple[Listed, ...] = ()

    @classmethod
    def learn(
        cls,
        corpus: "Corpus",
        before: "LemmaLexicon | None" = None,
        evidence: "LemmaEvidence | None" = None,
    ) -> "LemmaLexicon | None":
        """`before` if the corpus has no lemmas."""
        from bilstm_parser.tagging.lemma_fitting import fit_lemmas  # late: `parse` needs none of it

        return fit_lemmas(corpus, before, evidence)

    @classmethod
    def empty(cls) -> "LemmaLexicon":
        """For a model without lemmas, to be overruled. It writes no lemma of its own."""
        return cls(*numbered_tables([], {}, {}), Attested.of({}))

    def overruled_by(self, inflections: Sequence[Listed]) -> "LemmaLexicon":
        return replace(self, listed=(*inflections, *self.listed))

    def add_to(self, archive: Archive) -> None:
        names = "casings", "by_tree", "joint", "habits", "listed"
        shared = {"tags": self.forms.tags, "edits": self.forms.edits}
        archive.description["lemmas"] = shared | {name: getattr(self, name) for name in names}
        self.forms.add_to(archive)
        self.beginnings.add_to(archive, "beginnings")
        self.endings.add_to(archive, "endings")
        self.attested.add_to(archive)

    @classmethod
    def from_archive(cls, archive: Archive) -> "LemmaLexicon":
        stored = archive.description["lemmas"]
        tags = [(upos, xpos, feats) for upos, xpos, feats in stored["tags"]]
        edits, casings = stored_edits(stored["edits"]), dict(stored["casings"])
        by_tree = {key: dict(own) for key, own in dict(stored["by_tree"]).items()}
        joint = Joint(*stored["joint"]) if stored["joint"] else None
        listed = tuple((form, lemma, upos) for form, lemma, upos in stored["listed"])
        habits = Habits(*stored["habits"])
        for texts in (
            *(joint[1:] if joint else ()),
            [text for row in (*tags, *listed, habits[:2], [habits.ending_marks]) for text in row],
        ):
            require_strings(list(texts), "the entries of its lemma lexicon")
        written = [lemma for own in by_tree.values() for lemma in own.values()]
        written += [lemma for _, lemma, _ in listed if lemma] + ([joint.sign] if joint else [])
        require_cells(written, "the entries of its lemma lexicon")
        require(set(casings.values()) <= CASINGS.keys(), "its lemma lexicon is malformed")
        return cls(
            KnownForms.from_archive(archive, tags, edits),
            Affixes.from_archive(archive, "beginnings", tags, edits),
            Affixes.from_archive(archive, "endings", tags, edits),
            Attested.from_archive(archive),
            casings,
            by_tree,
            joint,
            habits,
            listed,
        )


def numbered_tables(
    forms: Sequence[KnownForm], beginnings: Mapping[Affix, int], endings: Mapping[Affix, int]
) -> tuple[KnownForms, Affixes, Affixes]:
    """They share their lists of tags and edits. Edit 0 is the one that changes nothing."""
    affixes = [*beginnings, *endings]
    tags = dict.fromkeys([*(tags for _, tags, _ in affixes), *(row.tags for row in forms)])
    recipes = (row.recipe[0] for row in forms if not isinstance(row.recipe, bytes))
    edits = dict.fromkeys([UNCHANGED, *(edit for _, _, edit in affixes), *recipes])
    ids = numbered(tags, 0), numbered(edits, 0)
    return KnownForms.of(forms, *ids), Affixes.of(beginnings, *ids), Affixes.of(endings, *ids)


def stored_edits(rows: Iterable[Any]) -> list[Edit]:
    edits = [
        Edit(removed, added, tuple(EditStep(*step) for step in steps))
        for removed, added, steps in rows
    ]
    require_cells(["".join(["x", *(t for edit in edits for t in edit.texts)])], "its edit rules")
    sizes = [step.kept for edit in edits for step in edit.steps]
    require(all(type(size) is int and size >= 0 for size in sizes), "an edit rule is wrong")
    return edits
