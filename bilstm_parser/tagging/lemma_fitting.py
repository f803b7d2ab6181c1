"""Learning a `LemmaLexicon` from a treebank, with what text, lexicons and other treebanks add."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import FEATS, FORM, UPOS, XPOS
from bilstm_parser.errors import counted
from bilstm_parser.tagging import attesting, lemma_tuning
from bilstm_parser.tagging.affix_fitting import count_beginnings, count_endings, regular_edits
from bilstm_parser.tagging.analyses import (
    Analysis,
    analyses_of,
    edit_between,
    gold_lemmas,
    tagged_words,
    without_slips,
)
from bilstm_parser.tagging.attested import Attested
from bilstm_parser.tagging.compounds import Joint
from bilstm_parser.tagging.edits import CASINGS, Edit
from bilstm_parser.tagging.evidence import LemmaEvidence
from bilstm_parser.tagging.guessing import Guesser, casing_kinds
from bilstm_parser.tagging.habits import Habits
from bilstm_parser.tagging.hashed_words import word_hash
from bilstm_parser.tagging.known_forms import KnownForm
from bilstm_parser.tagging.lemma_lexicon import LemmaLexicon, numbered_tables
from bilstm_parser.tagging.outside_lemmas import Conventions, in_same_language
from bilstm_parser.tagging.tree_lemmas import learn_tree_lemmas

_MOST_EXAMPLES = 150_000  # from outside the treebank
_MOST_EXCEPTIONS = 15_000
_RARE_EDIT = 30
_LEAST_VOTES = 3
log = logging.getLogger(__name__)


def fit_lemmas(
    corpus: Corpus, before: LemmaLexicon | None, evidence: LemmaEvidence | None
) -> LemmaLexicon | None:
    words, all_lemmas = tagged_words(corpus), gold_lemmas(corpus)
    if not any(all_lemmas):
        return before
    lemmas, gold = all_lemmas, analyses_of(words, all_lemmas)
    if joint := joint_of(gold):
        joint, lemmas = joint.with_particles(words, all_lemmas)
        gold = analyses_of(words, lemmas)
    gold, evidence = without_slips(gold), evidence or LemmaEvidence()
    related = in_same_language(evidence.related, corpus) if evidence.related else []
    lexicon = lexicon_of(gold, joint, evidence, related)
    lexicon = replace(lexicon, by_tree=learn_tree_lemmas(words, lemmas))
    if not before:
        return lexicon
    forgotten = lemma_tuning.harmful_parts(before, gold, lambda part: lexicon_of(part, joint))
    changes = lemma_tuning.changed_lemmas(before, words, all_lemmas)
    log.info(
        "lemmas: the new data overrules %s of the model, whose other words and rules stay%s",
        counted(len(changes), "lemma"),
        f", except for {', '.join(upos)}" if (upos := sorted(set().union(*forgotten))) else "",
    )
    return lemma_tuning.joined(lexicon, before, forgotten, changes)


def joint_of(analyses: Sequence[Analysis]) -> Joint | None:
    return Joint.learn(dict.fromkeys((own.form, own.lemma, own.tags[0]) for own in analyses))


def lexicon_of(
    gold: list[Analysis],
    joint: Joint | None,
    evidence: LemmaEvidence | None = None,
    related: Sequence[Analysis] = (),
) -> LemmaLexicon:
    """`gold` has the commonest first."""
    evidence = evidence or LemmaEvidence()
    written = [_without_joints(own, joint) for own in gold] if joint else gold
    words = evidence.words | evidence.silver.counts(FORM) if evidence.silver else evidence.words
    counts = attesting.lower_case_counts(words)
    outside = _outside(written, joint, evidence, related, counts)
    examples = [*written, *outside[:_MOST_EXAMPLES]]
    regular = regular_edits(examples)
    affixes = count_beginnings(examples, regular), count_endings(examples, regular)
    attested = attesting.attested_words(words, counts)
    attested = attested.joined_with(attesting.attested_lemmas([*written, *outside]))
    if joint:
        theirs = joint_of(related)
        marked = [*gold, *related] if theirs and theirs.sign == joint.sign else gold
        attested = attested.joined_with(attesting.attested_parts(marked, joint))
    forms = [_known_form(own, regular) for own in gold]
    habits = Habits.learn({(own.form, own.lemma) for own in written})
    casings = _casings(written, attested)
    lexicon = LemmaLexicon(*numbered_tables(forms, *affixes), attested, casings, {}, joint, habits)
    if evidence.silver:
        lexicon = _with_silver(lexicon, evidence.silver.joint_counts(FORM, UPOS, XPOS, FEATS))
    if not outside:
        return lexicon
    exceptions = islice(_exceptions(lexicon, outside[:_MOST_EXAMPLES]), _MOST_EXCEPTIONS)
    forms += [_known_form(own, regular) for own in exceptions]
    all_forms, beginnings, endings = numbered_tables(forms, *affixes)
    return replace(lexicon, forms=all_forms, beginnings=beginnings, endings=endings)


def _with_silver(lexicon: LemmaLexicon, silver: Counter[tuple[str, ...]]) -> LemmaLexicon:
    attested = lexicon.attested.with_more_flags(attesting.base_forms(silver, lexicon))
    shared = attesting.shared_lemmas(silver, replace(lexicon, attested=attested))
    return replace(lexicon, attested=attested.joined_with(shared))


def _without_joints(own: Analysis, joint: Joint) -> Analysis:
    if (lemma := joint.removed_from(own.lemma, own.form)) == own.lemma:
        return own
    return own._replace(lemma=lemma, edit=edit_between(own.form, lemma, own.tags))


def _outside(
    gold: list[Analysis],
    joint: Joint | None,
    evidence: LemmaEvidence,
    related: Sequence[Analysis],
    counts: Counter[str],
) -> list[Analysis]:
    """Of the words that the treebank lacks. First come those of the text, then irregular ones."""
    if not related and not evidence.inflections:
        return []
    conventions = Conventions(gold, joint)
    listed = conventions.of_lexicon(evidence.inflections)
    uses = Counter(own.edit for own in listed)

    def rank(own: Analysis) -> tuple[int, bool, int]:
        is_regular = own.edit is not None and uses[own.edit] > _RARE_EDIT
        return -counts.get(own.form, 0), is_regular, word_hash(own.form)

    known = {(own.form, own.tags[0]) for own in gold}
    distinct: dict[object, Analysis] = {}
    for own in (*conventions.of_related(related), *sorted(listed, key=rank)):
        if (own.form, own.tags[0]) not in known:
            distinct.setdefault(own[:3], own)
    return list(distinct.values())


def _exceptions(lexicon: LemmaLexicon, examples: Sequence[Analysis]) -> Iterator[Analysis]:
    """The lemmas of the forms for which it would miss one."""
    guesser, rivals = Guesser(lexicon), defaultdict[object, list[Analysis]](list)
    for own in examples:
        rivals[own.form, own.tags].append(own)
    for first, *others in rivals.values():
        is_inflected = first.form != first.lemma
        if others or (is_inflected and guesser.likeliest(first.form, first.tags) != first.lemma):
            yield from (first, *others)


def _known_form(own: Analysis, regular: set[Edit]) -> KnownForm:
    edit = own.edit if own.edit in regular else None
    return KnownForm.of(own.form, own.lemma, own.tags, own.times, edit)


def _casings(gold: Sequence[Analysis], attested: Attested) -> dict[str, str]:
    flags_of, cases = attested.reader(), Counter[tuple[tuple[str, str], str]]()
    for form, lemma, tags, edit, *_ in gold:
        if edited := edit and edit.apply(form):
            kinds = casing_kinds(form, tags[0], flags_of(lemma.lower()))
            for name, change in CASINGS.items():
                cases[kinds, name] += change(edited) == lemma
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (kinds, name), count in cases.items():
        for kind in kinds:
            votes[kind][name] += count
    widest = {kinds[-1] for kinds, _ in cases}
    return {
        kind: max(CASINGS, key=own.__getitem__)
        for kind, own in votes.items()
        if kind in widest or max(own.values(), default=0) >= _LEAST_VOTES
    }
