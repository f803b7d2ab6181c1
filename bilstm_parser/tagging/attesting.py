"""Learning which strings are words and lemmas."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from bilstm_parser.tagging import attested
from bilstm_parser.tagging.affixes import EditChances
from bilstm_parser.tagging.analyses import Analysis
from bilstm_parser.tagging.attested import Attested
from bilstm_parser.tagging.compounds import Joint
from bilstm_parser.tagging.guessing import PIECES, Guesser
from bilstm_parser.tagging.lemma_lexicon import LemmaLexicon
from bilstm_parser.vocabulary.punctuation import plain_word
from bilstm_parser.vocabulary.vocabulary import composed

# These keep a model small.
_MOST_WORDS = 60_000
_MOST_LEMMAS = 120_000
_MOST_TAGGED_FORMS = 120_000
_LEAST_COUNT = 2
_CAPITALS_TO_SMALL = 4


def lower_case_counts(words: Counter[str]) -> Counter[str]:
    counts = Counter[str]()
    for word, count in words.items():
        counts[composed(plain_word(word)).lower()] += count
    return counts


def attested_words(words: Counter[str], lower_counts: Counter[str]) -> Attested:
    flags: dict[str, int] = {}
    for word, count in lower_counts.most_common():
        if count < _LEAST_COUNT or len(flags) == _MOST_WORDS:
            break
        if word.isalpha():
            capitalised = (
                words[word.capitalize()] > _CAPITALS_TO_SMALL * words[word] + words[word.upper()]
            )
            flags[word] = attested.IN_TEXT | attested.CAPITALISED * capitalised
    return Attested.of(flags)


def attested_lemmas(analyses: Iterable[Analysis]) -> Attested:
    """The first ones count, if there are too many."""
    flags: defaultdict[str, int] = defaultdict(int)
    for lemma, upos in dict.fromkeys((own.lemma, own.tags[0]) for own in analyses):
        for piece in PIECES.findall(lemma.lower()):
            if len(flags) < _MOST_LEMMAS or piece in flags:
                flags[piece] |= attested.lemma_of(upos)
    return Attested.of(flags)


def attested_parts(analyses: Iterable[Analysis], joint: Joint) -> Attested:
    """From lemmas that still have their joints."""
    flags: defaultdict[str, int] = defaultdict(int)
    for own in analyses:
        *firsts, last = own.lemma.lower().split(joint.sign)
        flags[last] |= attested.ENDS_COMPOUNDS if firsts else attested.WHOLE
        for part in firsts:
            flags[part] |= attested.STARTS_COMPOUNDS
    return Attested.of(flags)


def base_forms(silver: Counter[tuple[str, ...]], lexicon: LemmaLexicon) -> Attested:
    """`silver` counts forms with their tags."""
    unchanged_odds = EditChances(lexicon.endings).unchanged_odds
    flags: defaultdict[str, int] = defaultdict(int)
    for form, upos, xpos, feats in silver:
        if unchanged_odds((upos, xpos, feats)) > 1:
            flags[composed(form.lower())] |= attested.base_form_of(upos)
    return Attested.of(flags)


def shared_lemmas(silver: Counter[tuple[str, ...]], lexicon: LemmaLexicon) -> Attested:
    """Those that it guesses for several forms of a tagged text: wrong guesses seldom meet."""
    guesser = Guesser(lexicon)
    tags_of: dict[str, tuple[str, ...]] = {}
    for (form, *tags), _ in silver.most_common():
        if form.isalpha() and len(tags_of) < _MOST_TAGGED_FORMS:
            tags_of.setdefault(composed(form.lower()), tuple(tags))
    guesses = Counter(
        (guesser.likeliest(form, (upos, xpos, feats)), upos)
        for form, (upos, xpos, feats) in tags_of.items()
    )
    shared = (lemma for (lemma, _), count in guesses.items() if count > 1 and lemma.isalpha())
    return Attested.of(dict.fromkeys(shared, attested.SHARED_BY_FORMS))
