"""A word's lemma from its form and its predicted tags.

A known word gets the lemma that it had most often with these tags. An unseen one gets the edit
that known words with its tags and its ending have, with a preference for results that are known.
"""

import math
import re
from bisect import bisect_left
from collections import Counter
from functools import cached_property, lru_cache
from operator import itemgetter

import numpy as np

from bilstm_parser import limits
from bilstm_parser.arrays import NONE, Ints, distinct, where
from bilstm_parser.document.sentence import BLANK
from bilstm_parser.tagging.lemma_lexicon import (
    CASINGS,
    LemmaLexicon,
    backwards,
    casing_of,
    is_typo,
    without_typo,
)
from bilstm_parser.tagging.listed_lemmas import ListedLemmas
from bilstm_parser.tagging.tagged_words import TaggedWords, WordTags
from bilstm_parser.vocabulary.punctuation import plain_form, plain_word
from bilstm_parser.vocabulary.vocabulary import composed

Chances = dict[int, float]  # of edits by their ids, the likeliest first
Evidence = tuple[float, list[tuple[int, float]]]  # the share left to wider contexts, and chances

_LONGEST_ENDING = 10
_LONGEST_CACHED = 64
_CACHE_SIZE = 50_000
_EDITS_TRIED = 5
_SMOOTHING = 4  # Witten-Bell: a context with so many words for each distinct edit counts half
_CERTAIN = 0.98
_NEW_STEM_COST = 2.0  # in nats, for each piece of a lemma that no known lemma has
_PIECES = re.compile(r"[^\W_]+")  # some treebanks' lemmas list morphemes or parts of a compound
_LAST_CHARACTER = "\U0010ffff"


class Lemmatizer:
    """Its caches change no answer, and threads can share them."""

    def __init__(self, lexicon: LemmaLexicon) -> None:
        self.lexicon = lexicon
        self._listed = ListedLemmas(lexicon.listed)
        self._tag_ids = {tags: number for number, tags in enumerate(lexicon.tags)}
        self._cached_lemma = lru_cache(_CACHE_SIZE)(self._lemma)
        self._first_entries = lru_cache(limits.LABELS)(self._first_entry_of_each_key)
        self._ending = lru_cache(_CACHE_SIZE)(self._entries_with_ending)
        self._chances = lru_cache(_CACHE_SIZE)(self._chances_for_ending)
        typos = np.array([is_typo(tags) for tags in lexicon.tags], bool)[lexicon.tag_ids]
        self._keys = list(map(backwards, lexicon.forms))
        self._entries = list(
            zip(lexicon.tag_ids.tolist(), lexicon.counts.tolist(), typos.tolist(), strict=True)
        )
        self._spans: dict[str, tuple[int, int]] = {}  # of the entries of each UPOS
        start = 0
        for upos, size in Counter(lexicon.tags[n][0] for n in lexicon.tag_ids.tolist()).items():
            self._spans[upos] = start, start + size
            start += size

    def __reduce__(self) -> tuple[type, tuple[LemmaLexicon]]:
        return Lemmatizer, (self.lexicon,)

    def lemma(self, form: str, tags: WordTags) -> str:
        return (self._cached_lemma if len(form) <= _LONGEST_CACHED else self._lemma)(form, tags)

    def lemmas(self, words: TaggedWords) -> tuple[list[str], Ints]:
        """Some lemmas, and each word's place among them."""
        firsts, places = distinct(words.tag_ids * len(words.forms) + words.form_ids)
        forms = [words.forms[number] for number in words.form_ids[firsts].tolist()]
        tags = [words.tags[number] for number in words.tag_ids[firsts].tolist()]
        lemmas = list(map(self.lemma, forms, tags))
        # A real word that stands alone is taken as written, though it may look like a typo. So the
        # letter "s" keeps its lemma, while the "s" of "its raining" gets "be".
        typos = np.array(list(map(is_typo, words.tags)))[words.tag_ids[firsts]]
        for place in where(typos).tolist():
            if self.is_real_word(forms[place]):
                alone = [w for w in where(places == place) if not words.in_multiword_token(w)]
                places[alone] = len(lemmas)
                lemmas.append(self.lemma(forms[place], without_typo(tags[place])))
        return lemmas, places

    def is_real_word(self, form: str) -> bool:
        """Whether the treebank has it other than as a typo."""
        return backwards(composed(form)) in self._real_words

    def _lemma(self, form: str, tags: WordTags) -> str:
        form = composed(form)
        known = self._known(form, tags)
        row = self._listed.row_for(form, tags[0]) if self.lexicon.listed else None
        if row and (row.upos in (tags[0], "") or not known):
            return row.lemma
        if not self.lexicon.tags:
            return BLANK
        if known is None and (plain := plain_form(plain_word(form))) != form:
            known = self._known(plain, tags)
        return known or self._guess(plain_word(form), tags)

    def _known(self, form: str, tags: WordTags) -> str | None:
        """The same spelling counts before the lower-case one, and all tags before UPOS alone."""
        lexicon, key, tag_id = self.lexicon, backwards(form), self._tag_ids.get(tags)
        if (first := self._first_entries(tags[0]).get(key)) is None:
            return None
        best, best_rank = None, (False, False, 0)
        for entry in range(first, self._spans[tags[0]][1]):
            if self._keys[entry] != key:
                break
            own_tags, count, typo = self._entries[entry]
            spelled = lexicon.forms[entry]
            fits = spelled in (form, form.lower()) and (own_tags == tag_id or not typo)
            if fits and (rank := (spelled == form, own_tags == tag_id, count)) > best_rank:
                best, best_rank = lexicon.lemmas[entry], rank
        return best

    def _first_entry_of_each_key(self, upos: str) -> dict[str, int]:
        start, end = self._spans.get(upos, (0, 0))
        return dict(zip(self._keys[start:end][::-1], reversed(range(start, end)), strict=True))

    def _guess(self, form: str, tags: WordTags) -> str:
        key = backwards(form)
        for size in range(min(len(key), _LONGEST_ENDING) + 1):
            chances, settled = self._chances(key[:size], tags)
            if settled:
                break
        best = self._likeliest(form, chances)
        if form.isupper() and best != form and best.lower() in self._lemmas:
            return best.lower()  # even its ending is in capitals, so they mark no name or acronym
        casing = self.lexicon.casings.get(f"{tags[0]} {casing_of(form)}", "own")
        return composed(CASINGS[casing](best))

    def _likeliest(self, form: str, chances: Chances) -> str:
        lemmas: dict[str, float] = {}
        best, best_worth = form, 0.0
        for edit, chance in chances.items():
            if chance <= best_worth:
                break
            if (lemma := self.lexicon.edits[edit].apply(form)) and lemma == lemma.strip():
                lemmas[lemma] = lemmas.get(lemma, 0) + chance
                if (worth := lemmas[lemma] * math.exp(-self._cost(lemma))) > best_worth:
                    best, best_worth = lemma, worth
        return best

    def _chances_for_ending(self, ending: str, tags: WordTags) -> tuple[Chances, bool]:
        """For an ending spelled backwards. Also whether no longer ending could change much."""
        chances = self._chances(ending[:-1], tags)[0] if ending else {}
        start, end, evidence = self._ending(ending, tags[0])
        if start == end:
            return chances, True
        same_tags = self.lexicon.tag_ids[start:end] == self._tag_ids.get(tags, NONE)
        chances = _mixed(chances, evidence)
        chances = _mixed(chances, _evidence(self.lexicon.edit_ids[start:end][same_tags].tolist()))
        return chances, next(iter(chances.values()), 0) > _CERTAIN

    def _entries_with_ending(self, ending: str, upos: str) -> tuple[int, int, Evidence]:
        """Their span, and what they say of edits."""
        start, end = (
            self._ending(ending[:-1], upos)[:2] if ending else self._spans.get(upos, (0, 0))
        )
        start = bisect_left(self._keys, ending, start, end)
        end = bisect_left(self._keys, ending + _LAST_CHARACTER, start, end)
        return start, end, _evidence(self.lexicon.edit_ids[start:end].tolist())

    def _cost(self, lemma: str) -> float:
        lower = lemma.lower()
        if lower.isalpha():  # one piece, as nearly always
            return _NEW_STEM_COST * (1 + len(lower) / len(lemma)) * (lower not in self._pieces)
        new = [piece for piece in _PIECES.findall(lower) if piece not in self._pieces]
        return _NEW_STEM_COST * (len(new) + sum(map(len, new)) / len(lemma))

    @cached_property
    def _real_words(self) -> set[str]:
        entries = zip(self._keys, self._entries, strict=True)
        return {key for key, (_, _, typo) in entries if not typo}

    @cached_property
    def _lemmas(self) -> set[str]:
        return set(self.lexicon.lemmas)

    @cached_property
    def _pieces(self) -> set[str]:
        return set(_PIECES.findall(" ".join(self._lemmas).lower()))


def _evidence(edits: list[int]) -> Evidence:
    counts = Counter(edits)
    counts.pop(NONE, None)
    if not counts:
        return 1.0, []
    seen = sum(counts.values())
    total = seen + _SMOOTHING * len(counts)
    commonest = sorted(counts.items(), key=itemgetter(1), reverse=True)[:_EDITS_TRIED]
    return 1 - seen / total, [(edit, count / total) for edit, count in commonest]


def _mixed(wider: Chances, evidence: Evidence) -> Chances:
    left, own = evidence
    if not own:
        return wider
    mixed = {edit: chance * left for edit, chance in wider.items()}
    for edit, chance in own:
        mixed[edit] = mixed.get(edit, 0) + chance
    return dict(sorted(mixed.items(), key=itemgetter(1), reverse=True))
