"""Learning the rules that expand multiword tokens."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bilstm_parser.arrays import Bools
from bilstm_parser.tokenizer.characters import folded
from bilstm_parser.tokenizer.clusters import Clusters
from bilstm_parser.tokenizer.gold import GoldText
from bilstm_parser.tokenizer.multiword import (
    BEGINNING,
    ENDING,
    EXPANSIONS_OF_A_FORM,
    MOST_AFFIX_CLUSTERS,
    MOST_WORDS,
    WHOLE,
    SplitRule,
    SplitRules,
    affix_key,
    form_key,
    is_word,
)

_LEAST_STEMS = 2  # a rule that served this many forms is also tried on unknown ones
_ADDRESS_OR_NUMBER = re.compile(r"@|://|\w\.\w\w|(?:\d\D?){4}")


class _Analysis(NamedTuple):
    rule: SplitRule
    affix: int  # its hash


class ExpansionCounts:
    """Makes the rules of any part of a text."""

    def __init__(self, text: GoldText) -> None:
        forms = text.clusters.hashes(*text.tokens).tolist()
        self._cases = {
            place: (forms[place], tuple(map(folded, token.words)))
            for place, token in enumerate(text.gold)
            if 0 < len(token.words) <= MOST_WORDS and all(map(is_word, map(folded, token.words)))
        }
        places = {case: place for place, case in self._cases.items()}
        may_store = _privacy_check(text)
        analyses = {
            case: _analyses(
                text.clusters, text.tokens.starts[place], text.tokens.ends[place], case[1]
            )
            for case, place in places.items()
        }
        uses = Counter(analysis for options in analyses.values() for analysis in options)
        self._analysis_of = {
            case: max(stored, key=uses.__getitem__)
            for case, options in analyses.items()
            if (stored := [option for option in options if all(map(may_store, option.rule.words))])
        }
        self._cases = {n: case for n, case in self._cases.items() if case in self._analysis_of}
        # A typo of one letter, such as an `s` for `'s`, looks like many words that are right.
        self._general = {
            case
            for place, case in self._cases.items()
            if not text.gold[place].is_misspelled or self._analysis_of[case].rule.size > 1
        }

    def rules(self, counted: Bools) -> SplitRules:
        """From the tokens that are `counted`."""
        cases = Counter(case for place, case in self._cases.items() if counted[place])
        table: dict[int, SplitRule] = {}
        ranks: defaultdict[int, int] = defaultdict(int)
        for case, _ in cases.most_common():
            form = case[0]
            if ranks[form] < EXPANSIONS_OF_A_FORM:
                table[form_key(form, ranks[form])] = self._analysis_of[case].rule
                ranks[form] += 1
        affixes = set()
        uses = Counter(self._analysis_of[case] for case in cases if case in self._general)
        for (rule, affix), stems in uses.most_common():
            if rule.side != WHOLE and stems >= _LEAST_STEMS:
                table.setdefault(affix_key(affix, rule.side), rule)
                affixes.add((rule.side, rule.size))
        return SplitRules.of(table, affixes)


def _privacy_check(text: GoldText) -> Callable[[str], bool]:
    """Rules spell out their words, so none may be an address, a number or a rare name."""
    sentences_of: defaultdict[str, set[int]] = defaultdict(set)
    names = set()
    for token, sentence in zip(text.gold, text.sentence_of.tolist(), strict=True):
        tags = token.tag.split("+")
        for word, tag in zip(token.words or (token.form,), tags, strict=False):
            sentences_of[folded(word)].add(sentence)
            if tag == "PROPN" or word != word.lower():
                names.add(folded(word))

    def may_store(word: str) -> bool:
        is_rare_name = word in names and len(sentences_of[word]) < 2
        return not is_rare_name and not _ADDRESS_OR_NUMBER.search(word)

    return may_store


def _analyses(clusters: Clusters, start: int, end: int, words: tuple[str, ...]) -> list[_Analysis]:
    """The rules that give these words: by keeping the first or the last, or else by heart."""
    found = []
    for size in range(1, min(end - start, MOST_AFFIX_CLUSTERS + 1)):
        for side, affix, stem, kept, others in (
            (ENDING, (end - size, end), (start, end - size), words[0], words[1:]),
            (BEGINNING, (start, start + size), (start + size, end), words[-1], words[:-1]),
        ):
            if folded(clusters.spelling(*stem)) == kept:
                (hashed,) = clusters.hashes(np.array(affix[:1]), np.array(affix[1:])).tolist()
                found.append(_Analysis(SplitRule(side, size, others), hashed))
    return found or [_Analysis(SplitRule(WHOLE, 0, words), 0)]
