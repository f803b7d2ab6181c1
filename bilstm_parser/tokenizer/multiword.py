"""Multiword tokens: rules propose how to expand a token, and a classifier accepts one or none."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import NONE, Bools, Ints, where
from bilstm_parser.hash_index import Index
from bilstm_parser.io.storage import Archive, require, require_classes
from bilstm_parser.tokenizer.characters import SIGN, folded
from bilstm_parser.tokenizer.classifier import CERTAIN, Classifier, PendingDecisions
from bilstm_parser.tokenizer.clusters import Clusters, Spans
from bilstm_parser.tokenizer.lexicon import (
    COUNT,
    FINE_TAG,
    MULTIWORD,
    NEVER,
    TAG,
    Lexicon,
    ordered_index,
)
from bilstm_parser.tokenizer.usage import TEXT_COUNT

WHOLE, ENDING, BEGINNING = SIDES = ("whole", "ending", "beginning")
EXPANSIONS_OF_A_FORM = 3
MOST_AFFIX_CLUSTERS = 10
MOST_WORDS = 16  # of one token
_MOST_WORD_CHARACTERS = 100
_MOSTLY = 7  # on the lexicon's scale of rates: over 30%, which one sure case reaches
_Hashes = TypeVar("_Hashes", int, Ints)

# A position is a rule proposed for a token.
TEMPLATES = """
    known, rule, rule known, rule form, rule known multiword, known multiword count,
    rule stem_tag known, rule stem_count known, rule outline known, rule stem_ending,
    rule inner_sign, inner_sign known, stem_tag stem_count known,
    rule previous_form, rule next_form, rule previous_tag, rule next_tag,
    rule previous_tag next_tag, form rule previous_form, form rule next_form,
    form rule previous_tag, form rule next_tag, form rule outline, form rule next_fine_tag,
    form rule next_ending, rule next_ending known,
    rule text_count stem_text_count known, text_count stem_text_count known
"""


class SplitRule(NamedTuple):
    """Replaces a whole token by `words`, or its ending or beginning. The stem stays as it is."""

    side: str
    size: int  # of the ending or beginning, in clusters
    words: tuple[str, ...]

    def expand(self, before: str, affix: str, after: str) -> tuple[str, ...]:
        """The stem is `before` or `after`, and the other is empty."""
        plain = folded(affix)
        if plain == "".join(self.words) and len(plain) == len(affix):
            ends = accumulate(map(len, self.words), initial=0)
            words = [affix[start:end] for start, end in pairwise(ends)]
        elif (token := before + affix + after).isupper() and sum(map(str.isupper, token)) > 1:
            words = [word.upper() for word in self.words]
        elif not before and affix[0].isupper():
            words = [self.words[0].capitalize(), *self.words[1:]]
        else:
            words = list(self.words)
        return tuple(" ".join(parts) for word in (before, *words, after) if (parts := word.split()))


def form_key(hashes: _Hashes, rank: int) -> _Hashes:
    """The key of a known form's most frequent expansion, or its second, and so on."""
    return hashes + rank


def affix_key(hashes: _Hashes, side: str) -> _Hashes:
    return hashes - SIDES.index(side)


class Proposals(NamedTuple):
    tokens: Ints
    rules: Ints
    decisions: PendingDecisions
    is_stacked: Bools  # the rule takes an ending, and leaves a multiword token


@dataclass(frozen=True)
class SplitRules:
    rules: Sequence[SplitRule]
    index: Index  # of known forms, and of the affixes that apply to unknown ones
    rule_of_key: Ints
    affixes: Sequence[tuple[str, int]]  # the sides and sizes that are in the index

    @classmethod
    def of(cls, table: dict[int, SplitRule], affixes: set[tuple[str, int]]) -> "SplitRules":
        numbers = {rule: number for number, rule in enumerate(sorted(set(table.values())))}
        keys = sorted(table)
        rule_of_key = np.array([numbers[table[key]] for key in keys], np.int64)
        affixes = affixes & {(rule.side, rule.size) for rule in numbers}
        return cls(list(numbers), Index(np.array(keys, np.int64)), rule_of_key, sorted(affixes))

    def table(self) -> dict[int, SplitRule]:
        """By key."""
        rules = [self.rules[number] for number in self.rule_of_key]
        return dict(zip(self.index.keys.tolist(), rules, strict=True))

    def propose(
        self, clusters: Clusters, tokens: Spans, lexicon: Lexicon, usage: Lexicon
    ) -> Proposals:
        return self.proposals(
            clusters, tokens, self.matches(clusters, tokens, lexicon), lexicon, usage
        )

    def proposals(
        self,
        clusters: Clusters,
        tokens: Spans,
        matches: tuple[Ints, Ints],
        lexicon: Lexicon,
        usage: Lexicon,
    ) -> Proposals:
        chosen, rules = matches
        names, cut_before, cut_after = self._arrays[:, rules]
        spans = tokens.select(chosen)
        forms = clusters.hashes(*spans)
        facts = lexicon.look_up(forms)
        stems = Spans(spans.starts + cut_before, spans.ends - cut_after)
        attributes = _neighbours(clusters, tokens, chosen, lexicon)
        stem_forms = clusters.hashes(*stems)
        stem_facts = lexicon.look_up(stem_forms)
        attributes |= {
            "rule": names,
            "form": forms,
            "outline": clusters.outlines(spans),
            "known": facts[COUNT] > 0,
            "count": facts[COUNT],
            "multiword": facts[MULTIWORD],
            "inner_sign": clusters.shapes[np.minimum(stems.ends, spans.ends - 1)],
            "stem_tag": stem_facts[TAG],
            "stem_count": stem_facts[COUNT],
            "stem_ending": clusters.endings(stems, 2),
            "text_count": usage.look_up(forms)[TEXT_COUNT],
            "stem_text_count": usage.look_up(stem_forms)[TEXT_COUNT],
        }
        positions = np.arange(len(chosen))
        values = np.array(list(attributes.values()), np.int64)
        decisions = PendingDecisions(tuple(attributes), values, positions, positions)
        is_stacked = (cut_after > 0) & (stem_facts[MULTIWORD] >= _MOSTLY)
        return Proposals(chosen, rules, decisions, is_stacked)

    def expand(
        self, clusters: Clusters, tokens: Spans, chosen: Ints, rules: Ints
    ) -> list[tuple[str, ...]]:
        starts, ends = tokens.starts[chosen], tokens.ends[chosen]
        _, cut_before, cut_after = self._arrays[:, rules]
        affix_starts = np.where(cut_after, ends - cut_after, starts)
        affix_ends = np.where(cut_before, starts + cut_before, ends)
        offsets = (
            clusters.starts[starts],
            clusters.starts[affix_starts],
            clusters.ends[affix_ends - 1],
            clusters.ends[ends - 1],
        )
        text, expansions = clusters.text, []
        done: dict[tuple[int, str], tuple[str, ...]] = {}
        for rule, start, affix_start, affix_end, end in np.array([rules, *offsets]).T.tolist():
            key = rule, text[start:end]
            if key not in done:
                parts = text[start:affix_start], text[affix_start:affix_end], text[affix_end:end]
                done[key] = self.rules[rule].expand(*parts)
            expansions.append(done[key])
        return expansions

    def expand_stems(
        self, clusters: Clusters, tokens: Spans, chosen: Ints, rules: Ints, is_stacked: Bools
    ) -> Iterator[tuple[int, tuple[str, ...]]]:
        """The stacked tokens, each with the words of its stem."""
        stems = Spans(tokens.starts[chosen], tokens.ends[chosen] - self._arrays[2, rules])
        stacked = where(is_stacked)
        stacked, inner = self._find(stacked, form_key(clusters.hashes(*stems.select(stacked)), 0))
        leaves_stem = (stems.ends - stems.starts)[stacked] > self._arrays[1:, inner].sum(axis=0)
        stacked, inner = stacked[leaves_stem], inner[leaves_stem]
        return zip(
            chosen[stacked].tolist(), self.expand(clusters, stems, stacked, inner), strict=True
        )

    def to_archive(self) -> Archive:
        description = {
            "rules": [[side, size, list(words)] for side, size, words in self.rules],
            "affixes": [list(affix) for affix in self.affixes],
        }
        return Archive(description, {"keys": self.index.keys, "rule_of_key": self.rule_of_key})

    @classmethod
    def from_archive(cls, archive: Archive) -> "SplitRules":
        rules = [_stored_rule(*rule) for rule in archive.description["rules"]]
        possible = {(rule.side, rule.size) for rule in rules if rule.side != WHOLE}
        affixes = set(map(tuple, archive.description["affixes"]))
        index = ordered_index(archive.array("keys", np.int64, None))
        numbers = archive.array("rule_of_key", np.int64, len(index.keys))
        exist = affixes <= possible and ((numbers >= 0) & (numbers < len(rules))).all()
        require(exist, "the tokeniser refers to rules that it does not have")
        return cls(rules, index, numbers, [affix for affix in sorted(possible) if affix in affixes])

    def matches(self, clusters: Clusters, tokens: Spans, lexicon: Lexicon) -> tuple[Ints, Ints]:
        """Pairs of token and rule. A known form has its own rules; others match by affix."""
        forms, sizes = clusters.hashes(*tokens), tokens.ends - tokens.starts
        facts = lexicon.look_up(forms)
        found, chosen = [], where(facts[MULTIWORD] > NEVER)
        for rank in range(EXPANSIONS_OF_A_FORM):
            if len(chosen):
                chosen, rules = self._find(chosen, form_key(forms[chosen], rank))
                found.append((chosen, rules))
        if len(unknown := where(facts[COUNT] == 0)):
            affixes, places = (sizes[unknown] > self._affix_arrays[0, :, None]).nonzero()
            size, is_ending, of_side = self._affix_arrays[:, affixes]
            chosen = unknown[places]
            starts = np.where(is_ending, tokens.ends[chosen] - size, tokens.starts[chosen])
            found.append(self._find(chosen, clusters.hashes(starts, starts + size) + of_side))
        if not any(len(own) for own, _ in found):
            return chosen[:0], chosen[:0]
        chosen, rules = map(np.concatenate, zip(*found, strict=True))
        # Equal hashes may differ in size: an ellipsis has that of three full stops.
        leaves_stem = sizes[chosen] > self._arrays[1:, rules].sum(axis=0)
        return chosen[leaves_stem], rules[leaves_stem]

    def _find(self, tokens: Ints, keys: Ints) -> tuple[Ints, Ints]:
        places = self.index.find(keys)
        known = where(places != NONE)
        return tokens[known], self.rule_of_key[places[known]]

    @cached_property
    def _affix_arrays(self) -> Ints:
        """[3, affix]: its size, whether it is an ending, and what its side adds to its key."""
        rows = [(size, side == ENDING, affix_key(0, side)) for side, size in self.affixes]
        return np.array(rows, np.int64).reshape(-1, 3).T

    @cached_property
    def _arrays(self) -> Ints:
        """[3, rule]: a name that does not depend on the other rules, and the clusters that the
        rule takes from the beginning and from the end."""
        rows = [
            (
                zlib.crc32("\t".join([side, str(size), *words]).encode()),
                size if side == BEGINNING else 0,
                size if side == ENDING else 0,
            )
            for side, size, words in self.rules
        ]
        return np.array(rows, np.int64).reshape(-1, 3).T


def _neighbours(
    clusters: Clusters, tokens: Spans, chosen: Ints, lexicon: Lexicon
) -> dict[str, NDArray[Any]]:
    opens_paragraph = np.append(clusters.opens_paragraph[tokens.starts], True)
    attributes: dict[str, NDArray[Any]] = {}
    for side, step, exists in (
        ("previous", -1, ~opens_paragraph[chosen]),
        ("next", 1, ~opens_paragraph[chosen + 1]),
    ):
        spans = tokens.select(np.where(exists, chosen + step, chosen))
        forms = clusters.hashes(*spans)
        facts = lexicon.look_up(forms)
        values = {
            "form": forms,
            "tag": facts[TAG],
            "fine_tag": facts[FINE_TAG],
            "ending": clusters.endings(spans, 2),
        }
        attributes |= {f"{side}_{name}": np.where(exists, v, 0) for name, v in values.items()}
    return attributes


def _stored_rule(side: str, size: int, words: list[str]) -> SplitRule:
    require_classes(words, "the words of the tokeniser's rules")
    sizes = range(1) if side == WHOLE else range(1, MOST_AFFIX_CLUSTERS + 1)
    sound = side in SIDES and type(size) is int and size in sizes
    word_count = len(words) + (side != WHOLE)
    require(
        sound and 1 < word_count <= MOST_WORDS and all(map(is_word, words)),
        "a rule of the tokeniser is malformed",
    )
    return SplitRule(side, size, tuple(words))


def is_word(form: str) -> bool:
    """Whether a rule may give it."""
    return (
        len(form) <= _MOST_WORD_CHARACTERS
        and bool(form.strip())
        and not set(form) & set("\t\r\n\0")
    )


def find_multiword_tokens(
    clusters: Clusters,
    tokens: Spans,
    lexicon: Lexicon,
    usage: Lexicon,
    rules: SplitRules,
    classifier: Classifier,
) -> dict[int, tuple[str, ...]]:
    if not rules.rules:
        return {}
    matches = rules.matches(clusters, tokens, lexicon)
    if not len(matches[0]):
        return {}
    proposals = rules.proposals(clusters, tokens, matches, lexicon, usage)
    scores = classifier.scores(proposals.decisions)
    # Treebanks have too few such tokens as `couldn't've` for the classifier to learn them.
    attribute = proposals.decisions.attribute
    is_sure = proposals.is_stacked & (attribute("inner_sign") >= SIGN) & (attribute("count") == 0)
    scores[is_sure] = CERTAIN
    order = np.lexsort((-scores, proposals.tokens))
    order = order[scores[order] > 0]
    best = order[np.diff(proposals.tokens[order], prepend=NONE) > 0]
    if not len(best):
        return {}
    chosen, used = proposals.tokens[best], proposals.rules[best]
    found = dict(zip(chosen.tolist(), rules.expand(clusters, tokens, chosen, used), strict=True))
    for token, words in rules.expand_stems(
        clusters, tokens, chosen, used, proposals.is_stacked[best]
    ):
        found[token] = (*words, *found[token][1:])
    return found
