"""Learning the rules that expand multiword tokens."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from bilstm_parser.arrays import Bools
from bilstm_parser.hash_index import Index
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
    Rule,
    Rules,
    affix_key,
    form_key,
    is_word,
)

_LEAST_STEMS = 2  # a rule that served this many forms is also tried on unknown ones


class _Analysis(NamedTuple):
    rule: Rule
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
        analyses = {
            case: _analyses(
                text.clusters, text.tokens.starts[place], text.tokens.ends[place], case[1]
            )
            for case, place in places.items()
        }
        uses = Counter(analysis for options in analyses.values() for analysis in options)
        self._analysis_of = {
            case: max(options, key=uses.__getitem__) for case, options in analyses.items()
        }

    def rules(self, counted: Bools) -> Rules:
        """From the tokens that are `counted`."""
        cases = Counter(case for place, case in self._cases.items() if counted[place])
        table: dict[int, Rule] = {}
        ranks: defaultdict[int, int] = defaultdict(int)
        for case, _ in cases.most_common():
            form = case[0]
            if ranks[form] < EXPANSIONS_OF_A_FORM:
                table[form_key(form, ranks[form])] = self._analysis_of[case].rule
                ranks[form] += 1
        affixes = set()
        uses = Counter(self._analysis_of[case] for case in cases)
        for (rule, affix), stems in uses.most_common():
            if rule.side != WHOLE and stems >= _LEAST_STEMS:
                table.setdefault(affix_key(affix, rule.side), rule)
                affixes.add((rule.side, rule.size))
        numbers = {rule: number for number, rule in enumerate(sorted(set(table.values())))}
        keys = sorted(table)
        rule_of_key = np.array([numbers[table[key]] for key in keys], np.int64)
        return Rules(list(numbers), Index(np.array(keys, np.int64)), rule_of_key, sorted(affixes))


def _analyses(clusters: Clusters, start: int, end: int, words: tuple[str, ...]) -> list[_Analysis]:
    """The rules that give these words: by keeping the first or the last, or else by heart."""
    found = []
    for size in range(1, min(end - start, MOST_AFFIX_CLUSTERS + 1)):
        for side, affix, stem, kept, others in (
            (ENDING, (end - size, end), (start, end - size), words[0], words[1:]),
            (BEGINNING, (start, start + size), (start + size, end), words[-1], words[:-1]),
        ):
            if folded(clusters.text[clusters.starts[stem[0]] : clusters.ends[stem[1] - 1]]) == kept:
                (hashed,) = clusters.hashes(np.array(affix[:1]), np.array(affix[1:])).tolist()
                found.append(_Analysis(Rule(side, size, others), hashed))
    return found or [_Analysis(Rule(WHOLE, 0, words), 0)]
