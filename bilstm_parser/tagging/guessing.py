"""The lemma of a word that the treebank lacks.

Its beginning, ending and tags give each edit a chance. A result that is a word counts far more.
The factors were chosen on the dev sets of eleven languages together.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from bilstm_parser.tagging import attested
from bilstm_parser.tagging.affixes import EditChances
from bilstm_parser.tagging.edits import CASINGS, casing_of, shared_start
from bilstm_parser.tagging.known_forms import RENAMED, KnownForm
from bilstm_parser.tagging.lemma_lexicon import LemmaLexicon
from bilstm_parser.tagging.tagged_words import WordTags, is_typo
from bilstm_parser.tokenizer.characters import is_sign
from bilstm_parser.vocabulary.vocabulary import composed

PIECES = re.compile(r"[^\W_]+")  # some treebanks' lemmas list morphemes

# Factors on the chance of a lemma. One that is known with the word's UPOS, and in text, has 1.
_OF_OTHER_UPOS = 0.11
_LEMMA_NOT_IN_TEXT = 0.2
_IN_TEXT = 0.025  # a word, but no known lemma
_NEW = 0.0015
_BASE_FORM = 0.15  # at least, for a word that tagged text has with the tags of a lemma
_UNCHANGED = 2.0  # for the form itself
_TRUST_IN_TAGS = 0.35  # the power of the odds that its tags give the form itself
# A lemma may be listed for the form: by a lexicon, a related treebank, or with another UPOS.
_LISTED, _TRUST_IN_EDITS = 4.0, 0.5
_IRREGULAR_CHANCE = 0.04  # of a listed lemma that no edit gives
_INFLECTED_ODDS = 0.1  # below these, the tags are those of an inflected form
_CACHE_SIZE = 10_000
_COMMON_LEMMA = attested.LEMMA_OF_ANY_UPOS & ~attested.lemma_of("PROPN")


def casing_kinds(form: str, upos: str, flags: int) -> tuple[str, str]:
    """What decides the letter case of a lemma with these flags, the more telling first."""
    if flags & attested.IN_TEXT:
        use = "capitalised" if flags & attested.CAPITALISED else "small"
    else:
        use = "digits" if not form.isalpha() and any(map(str.isdigit, form)) else "new"
    kind = f"{upos} {casing_of(form)}"
    return f"{kind} {use}", kind


class Guesser:
    def __init__(self, lexicon: LemmaLexicon) -> None:
        self._lexicon = lexicon
        self._beginnings = EditChances(lexicon.beginnings)
        self._endings = EditChances(lexicon.endings)
        self._flags_of = lexicon.attested.reader()
        titled = (kind for kind, casing in lexicon.casings.items() if casing == "title")
        self._may_gain_capitals = {kind.split(" ")[0] for kind in titled if " lower" in kind}

    def lemma(self, form: str, tags: WordTags, rows: Sequence[KnownForm]) -> str:
        """`rows` are those of the form, which did not settle its lemma."""
        best = self.likeliest(form, tags, rows)
        if not form.islower() or tags[0] in self._may_gain_capitals:
            best = self._cased(best, form, tags[0])
        best, joint = self._lexicon.habits.respelled(composed(best)), self._lexicon.joint
        return joint.added_to(best, tags[0], self._flags_of) if joint else best

    def likeliest(self, form: str, tags: WordTags, rows: Sequence[KnownForm] = ()) -> str:
        """In the letter case of the form."""
        listed = self._listed(form, tags, rows) if rows else []
        beginnings = self._beginnings.of(form, tags)
        endings = self._endings.of(form[::-1], tags)
        odds = self._endings.unchanged_odds(tags)
        if listed and odds < _INFLECTED_ODDS:  # only its tags tell `he bit` from `to bit a horse`
            listed = [lemma for lemma in listed if lemma != form]
        else:
            odds **= _TRUST_IN_TAGS
        chances = {form: _UNCHANGED * odds * beginnings.get(0, 0) * endings.get(0, 0)}
        best, best_worth = form, chances[form] * self._factor(form, tags[0])
        edits, ends_in_sign = self._lexicon.endings.edits, bool(form) and is_sign(form[-1])
        for first, first_chance in beginnings.items():
            rest = edits[first].apply(form) if first else form
            for second, second_chance in endings.items():
                chance = first_chance * second_chance
                if not rest or (chance <= best_worth and not listed):  # no factor is above 1
                    break
                lemma = edits[second].apply(rest) if second else rest
                if lemma and lemma != form and lemma == lemma.strip():
                    if ends_in_sign and lemma.startswith(form):
                        continue  # no ending follows a sign, such as an abbreviation's full stop
                    chances[lemma] = chances.get(lemma, 0) + chance
                    if (worth := chances[lemma] * self._factor(lemma, tags[0])) > best_worth:
                        best, best_worth = lemma, worth
        for lemma in listed:
            chance = _LISTED * (chances.get(lemma, 0) + _IRREGULAR_CHANCE) ** _TRUST_IN_EDITS
            if (worth := chance * self._factor(lemma, tags[0])) > best_worth:
                best, best_worth = lemma, worth
        return best

    def _listed(self, form: str, tags: WordTags, rows: Sequence[KnownForm]) -> list[str]:
        """The rows' lemmas, in the letter case of the form, as edits would give them."""
        lemmas, joint = [], self._lexicon.joint
        for row in rows:
            # With this UPOS, the treebank's row has another case. A clitic differs with each UPOS.
            is_other_word = row.times and (row.tags[0] == tags[0] or not form.isalpha())
            is_usual = not is_typo(row.tags) and row.tags[1:] != RENAMED
            lemma = row.lemma(form) if is_usual and not is_other_word else None
            if lemma and not (row.times and lemma.lower() == form.lower()):  # its flags tell that
                written = (joint.removed_from(lemma, form) if joint else lemma).lower()
                kept = shared_start(form.lower(), written)
                cased = form[:kept] + written[kept:]
                lemmas.append(cased if kept or form.islower() else cased.capitalize())
        return lemmas

    def _factor(self, lemma: str, upos: str) -> float:
        lower = lemma.lower()
        if lower.isalpha():  # one piece, as nearly always
            return _factor_of(self._flags_of(lower), upos, lower == lemma)
        factor = 1.0
        for piece in PIECES.findall(lower):
            share = (1 + len(piece) / len(lower)) / 2
            factor *= _factor_of(self._flags_of(piece), upos, False) ** share
        return factor

    def _cased(self, lemma: str, form: str, upos: str) -> str:
        flags = self._flags_of(lemma.lower())
        if form.isupper() and lemma != form and flags & _COMMON_LEMMA:
            return lemma.lower()  # even its ending is in capitals, so they mark no name or acronym
        casings = map(self._lexicon.casings.get, casing_kinds(form, upos, flags))
        return CASINGS[next(filter(None, casings), "own")](lemma)


@lru_cache(_CACHE_SIZE)
def _factor_of(flags: int, upos: str, is_small: bool) -> float:
    in_text = flags & attested.IN_TEXT and not (is_small and flags & attested.CAPITALISED)
    if flags & attested.LEMMA_OF_ANY_UPOS:
        factor = 1.0 if flags & attested.lemma_of(upos) else _OF_OTHER_UPOS
        factor *= 1.0 if in_text else _LEMMA_NOT_IN_TEXT
    else:
        factor = _IN_TEXT if in_text or flags & attested.SHARED_BY_FORMS else _NEW
    return max(factor, _BASE_FORM) if flags & attested.base_form_of(upos) else factor
