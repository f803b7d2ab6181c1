"""Joining an earlier lexicon to one learned from new data, which wins wherever the two differ."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence

from bilstm_parser.tagging import attested
from bilstm_parser.tagging.affixes import Affix, Affixes
from bilstm_parser.tagging.analyses import Analysis
from bilstm_parser.tagging.habits import Habits
from bilstm_parser.tagging.hashed_words import word_hash
from bilstm_parser.tagging.known_forms import KnownForm
from bilstm_parser.tagging.lemma_lexicon import LemmaLexicon, numbered_tables
from bilstm_parser.tagging.lemmatizer import Lemmatizer
from bilstm_parser.tagging.tagged_words import TaggedWords
from bilstm_parser.tagging.tree_lemmas import key_of

Changes = dict[tuple[str, str], Analysis]  # by a form in lower case and its earlier lemma

_FOLDS = 4
_LEAST_HARM = 3  # in words


def harmed_upos(
    before: LemmaLexicon, gold: Sequence[Analysis], learn: Callable[[list[Analysis]], LemmaLexicon]
) -> set[str]:
    """Those whose new words come out worse with `before`: it has another language or convention."""
    harm = Counter[str]()
    for fold in range(_FOLDS if len(gold) < 5_000 else 1):
        is_held = [word_hash(own.form.lower()) % _FOLDS == fold for own in gold]
        alone = learn(
            [own for own, held in zip(gold, is_held, strict=True) if not held or own.times > 2]
        )
        without, with_before = Lemmatizer(alone), Lemmatizer(joined(alone, before, (), {}))
        for own, held in zip(gold, is_held, strict=True):
            if held and own.times <= 2:
                harm[own.tags[0]] += without.lemma(own.form, own.tags) == own.lemma
                harm[own.tags[0]] -= with_before.lemma(own.form, own.tags) == own.lemma
    return {upos for upos, count in harm.items() if count >= _LEAST_HARM}


def changed_lemmas(before: LemmaLexicon, words: TaggedWords, lemmas: Sequence[str]) -> Changes:
    """Where `before` gives a form a lemma that the new data never gives it."""
    old_lemmas, places = Lemmatizer(before).lemmas(words)
    columns = words.form_ids.tolist(), words.tag_ids.tolist(), places.tolist(), lemmas
    changes: Changes = {}
    used: defaultdict[str, set[str]] = defaultdict(set)
    for (form_id, tag_id, place, lemma), _ in Counter(zip(*columns, strict=True)).most_common():
        if lemma:
            form = words.forms[form_id]
            used[form.lower()].add(lemma)
            new = Analysis(form, lemma, words.tags[tag_id], None)
            changes.setdefault((form.lower(), old_lemmas[place]), new)
    return {(form, old): new for (form, old), new in changes.items() if old not in used[form]}


def joined(
    new: LemmaLexicon, before: LemmaLexicon, dropped_upos: Collection[str], changes: Changes
) -> LemmaLexicon:
    def affixes(own: Affixes, old: Affixes) -> Counter[Affix]:
        kept = {affix: count for affix, count in old if affix[1][0] not in dropped_upos}
        return Counter(dict(own)) + Counter(kept)

    old_forms = (row for row in _changed(before, changes) if row.tags[0] not in dropped_upos)
    forms: dict[object, KnownForm] = {}
    for row in (*new.forms, *old_forms):
        forms.setdefault(row._replace(times=min(row.times, 1)), row)
    changed_keys = {key_of(form) for form, _ in changes}
    by_tree = {key: own for key, own in before.by_tree.items() if key not in changed_keys}
    for key, own in new.by_tree.items():
        by_tree[key] = by_tree.get(key, {}) | own
    keeps_ways = "NOUN" not in dropped_upos  # nouns show them best
    casings = {k: own for k, own in before.casings.items() if k.split(" ")[0] not in dropped_upos}
    dropped_flags = sum({attested.lemma_of(upos) for upos in dropped_upos})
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
