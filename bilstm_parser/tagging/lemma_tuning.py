"""Joining an earlier lexicon to one learned from new data, which wins wherever the two differ."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from bilstm_parser.arrays import NONE
from bilstm_parser.tagging import attested
from bilstm_parser.tagging.affixes import Affix, Affixes
from bilstm_parser.tagging.analyses import Analysis
from bilstm_parser.tagging.habits import Habits
from bilstm_parser.tagging.hashed_words import word_hash
from bilstm_parser.tagging.known_forms import RENAMED, KnownForm
from bilstm_parser.tagging.lemma_lexicon import LemmaLexicon, numbered_tables
from bilstm_parser.tagging.lemmatizer import Lemmatizer
from bilstm_parser.tagging.tagged_words import TaggedWords
from bilstm_parser.tagging.tree_lemmas import key_of

Changes = dict[tuple[str, str], Analysis]  # by a form in lower case and its earlier lemma

_FOLDS, _ENOUGH_FOR_ONE_FOLD = 4, 5_000
_RARE_WORD = 2
_LEAST_HARM = 3  # in words


class Forgotten(NamedTuple):
    """The UPOS for which an earlier lexicon does harm, as one of another language does."""

    forms: Collection[str] = ()
    guesses: Collection[str] = ()


def harmful_parts(
    before: LemmaLexicon, gold: Sequence[Analysis], learn: Callable[[list[Analysis]], LemmaLexicon]
) -> Forgotten:
    """Rare words of the new data are held out, and lemmatised with `before` and without."""
    old, of_forms, of_guesses = Lemmatizer(before), Counter[str](), Counter[str]()
    folds = [
        word_hash(own.form.lower()) % _FOLDS if own.times <= _RARE_WORD else NONE for own in gold
    ]
    for held in range(_FOLDS if len(gold) < _ENOUGH_FOR_ONE_FOLD else 1):
        alone = learn([own for own, fold in zip(gold, folds, strict=True) if fold != held])
        without, with_before = Lemmatizer(alone), Lemmatizer(joined(alone, before, Forgotten(), {}))
        for (form, lemma, tags, *_), fold in zip(gold, folds, strict=True):
            if fold == held:
                harm = of_forms if old.knows(form, tags) else of_guesses
                harm[tags[0]] += without.lemma(form, tags) == lemma
                harm[tags[0]] -= with_before.lemma(form, tags) == lemma
    return Forgotten._make(
        sorted(upos for upos, count in harm.items() if count >= _LEAST_HARM)
        for harm in (of_forms, of_guesses)
    )


def changed_lemmas(before: LemmaLexicon, words: TaggedWords, lemmas: Sequence[str]) -> Changes:
    """Where `before` gives a form a lemma that the new data never gives it.

    If `before` has several lemmas for the form, a case or two may just be a further one.
    """
    old_lemmas, places = Lemmatizer(before).lemmas(words)
    columns = words.form_ids.tolist(), words.tag_ids.tolist(), places.tolist(), lemmas
    changes: Changes = {}
    used: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (form_id, tag_id, place, lemma), count in Counter(zip(*columns, strict=True)).most_common():
        if lemma:
            form = words.forms[form_id]
            used[form.lower()][lemma] += count
            new = Analysis(form, lemma, words.tags[tag_id], None)
            changes.setdefault((form.lower(), old_lemmas[place]), new)
    rows_for = before.forms.reader().rows_for

    def is_change(form: str, old: str, upos: str) -> bool:
        rivals = {(row.lemma(form) or "").lower() for row in rows_for(form) if row.tags[0] == upos}
        return old not in used[form] and (len(rivals) < 2 or used[form].total() > _RARE_WORD)

    return {key: new for key, new in changes.items() if is_change(*key, new.tags[0])}


def joined(
    new: LemmaLexicon, before: LemmaLexicon, forgotten: Forgotten, changes: Changes
) -> LemmaLexicon:
    def affixes(own: Affixes, old: Affixes) -> Counter[Affix]:
        kept = {affix: count for affix, count in old if affix[1][0] not in forgotten.guesses}
        return Counter(dict(own)) + Counter(kept)

    restored = {word_hash(own.lemma.lower()) for own in changes.values()}
    old_forms = (
        row
        for row in _changed(before, changes)
        if row.tags[0] not in forgotten.forms
        and not (row.tags[1:] == RENAMED and row.key in restored)
    )
    forms: dict[object, KnownForm] = {}
    for row in (*new.forms, *_renamings(before, changes, new), *old_forms):
        forms.setdefault(row._replace(times=min(row.times, 1)), row)
    changed_keys = {key_of(form) for form, _ in changes}
    by_tree = {key: own for key, own in before.by_tree.items() if key not in changed_keys}
    for key, own in new.by_tree.items():
        by_tree[key] = by_tree.get(key, {}) | own
    keeps_ways = "NOUN" not in forgotten.guesses  # nouns show them best
    casings = {
        k: own for k, own in before.casings.items() if k.split(" ")[0] not in forgotten.guesses
    }
    dropped_flags = sum({attested.lemma_of(upos) for upos in forgotten.guesses})
    old_habits = before.habits if keeps_ways else Habits()
    return LemmaLexicon(
        *numbered_tables(
            list(forms.values()),
            affixes(new.beginnings, before.beginnings),
            affixes(new.endings, before.endings),
        ),
        new.attested.joined_with(before.attested, ~dropped_flags),
        new.casings | casings,
        by_tree,
        new.joint or (before.joint if keeps_ways else None),
        Habits._make(own or old for own, old in zip(new.habits, old_habits, strict=True)),
    )


def _changed(before: LemmaLexicon, changes: Changes) -> Iterator[KnownForm]:
    """Its rows, with the new lemmas: also those with tags or a case that the new data lacks."""
    forms = {word_hash(form): form for form, _ in changes}
    for row in before.forms:
        if lower := forms.get(row.key):
            form = {"title": lower.capitalize(), "upper": lower.upper()}.get(row.spelling, lower)
            if new := changes.get((lower, row.lemma(form) or "")):
                row = KnownForm.of(form, new.lemma, row.tags, row.times, None)
        yield row


def _renamings(before: LemmaLexicon, changes: Changes, new: LemmaLexicon) -> Iterator[KnownForm]:
    """For lemmas that the new data always replaces by a new one, so that all their forms follow.

    One inflected form is no proof, since it may belong to another word.
    """
    old, was_lemma, is_lemma = Lemmatizer(before), before.attested.reader(), new.attested.reader()
    successors: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for (form, lemma), own in changes.items():
        if old.knows(own.form, own.tags):
            successors[lemma, own.tags[0]][form] = own.lemma
    for (lemma, upos), by_form in successors.items():
        successor, *others = set(by_form.values())
        is_proven = not others and (len(by_form) > 1 or lemma.lower() in by_form)
        is_taken = is_lemma(lemma.lower()) | was_lemma(successor.lower())
        if is_proven and not is_taken & attested.lemma_of(upos):
            yield KnownForm.of(lemma, successor, (upos, *RENAMED), 0, None)
