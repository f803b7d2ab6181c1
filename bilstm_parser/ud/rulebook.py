"""The UD rules that a model has taken on, and the search for words that break them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bilstm_parser import native
from bilstm_parser.arrays import Ints, Layout
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import DEPREL, UPOS
from bilstm_parser.io.storage import Archive, require, require_strings
from bilstm_parser.ud.rules import RULES, UNJUDGED, TreeRule, When, label_kind, tag_kind

_TOLERANCE = 0.02  # of a rule's cases, the share that may be slips of the annotators
_FINE_TUNING_SLIPS = 2  # in a few sentences, one slip would be more than that share
_KINDS = np.arange(64)  # a bit of an int64 for each


@dataclass(frozen=True)
class Rulebook:
    names: tuple[str, ...]

    @classmethod
    def learn(cls, treebank: Document, before: "Rulebook | None" = None) -> "Rulebook":
        """The rules that the treebank nearly always obeys.

        A rule that `before` lacks needs enough cases to show that the annotation has changed.
        """
        taken = []
        for name, (breaches, cases) in count_breaches(treebank).items():
            believed = before is None or name in before.names or _TOLERANCE * cases >= 1
            spared = min(_FINE_TUNING_SLIPS, cases // 2) if before and name in before.names else 0
            if believed and breaches <= _TOLERANCE * cases + spared:
                taken.append(name)
        return cls(tuple(taken))

    def add_to(self, archive: Archive) -> None:
        archive.description["rules"] = list(self.names)

    @classmethod
    def from_archive(cls, archive: Archive) -> "Rulebook":
        names = archive.description["rules"]
        require_strings(names, "its UD rules")
        require(set(names) <= RULES.keys(), "it has UD rules that this version does not know")
        return cls(tuple(dict.fromkeys(names)))

    @cached_property
    def tables(self) -> tuple[Ints, Ints]:
        """For C: a row for each rule; and [one of its four sets, kind], the rules with the kind."""
        rows = np.array([RULES[name] for name in self.names], np.int64)
        rows = rows.reshape(-1, len(TreeRule._fields))
        holds = rows[:, 1:5, None] >> _KINDS & 1  # [rule, set, kind]
        return rows, (holds << np.arange(len(rows))[:, None, None]).sum(axis=0)

    def broken(self, lengths: Ints, heads: Ints, labels: Ints, tags: Ints) -> Ints:
        """For each row of a layout, a bit for each rule that it breaks. Takes kinds."""
        broken = np.empty(len(heads), np.int64)
        native.find_breaches(*self.tables, lengths, heads, labels, tags, broken)
        return broken


def count_breaches(treebank: Document) -> dict[str, tuple[int, int]]:
    """For each rule, the words that break it, and its cases: the most words that could have."""
    layout = Layout(treebank.lengths)
    heads = layout.with_roots(treebank.heads())
    labels = layout.with_roots(treebank.read(DEPREL).numbers(label_kind))
    tags = layout.with_roots(treebank.read(UPOS).numbers(tag_kind))
    labels[layout.starts] = tags[layout.starts] = UNJUDGED
    broken = Rulebook(tuple(RULES)).broken(layout.lengths, heads, labels, tags)
    broken = broken[broken != 0]
    continues = (labels[1:] == label_kind("fixed")) & (heads[1:] == layout.node_of[:-1])
    in_expression = labels[:-1][continues]
    label_counts, tag_counts, expression_counts = (
        np.bincount(kinds, minlength=len(_KINDS)) for kinds in (labels, tags, in_expression)
    )
    counts = {}
    for place, (name, rule) in enumerate(RULES.items()):
        own_counts = expression_counts if rule.when == When.IN_EXPRESSION else label_counts
        cases = min(
            _count(own_counts, rule.labels),
            _count(tag_counts, rule.tags),
            _count(label_counts, rule.head_labels),
            _count(tag_counts, rule.head_tags),
        )
        counts[name] = int(np.count_nonzero(broken & (1 << place))), cases
    return counts


def _count(counts: Ints, kinds: int) -> int:
    return int(counts @ (kinds >> _KINDS & 1))
