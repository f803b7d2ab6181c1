"""The sentences that have a match as running text, with each word's place in that text."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from bilstm_parser.arrays import Bools, Ints, where
from bilstm_parser.document.column import Column
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import FORM, MISC, NO_SPACE
from bilstm_parser.searching.graph import Graph


class Excerpt:
    """`starts` and `ends` have a value for each node of the graph. Node 0 has an empty text."""

    def __init__(self, graph: Graph, sentences: Ints) -> None:
        layout, document = graph.layout, graph.document
        self._graph = graph
        is_shown = np.bincount(sentences, minlength=len(layout.lengths)) > 0
        shown = where(document.for_words(is_shown))
        self._rows = layout.word_rows[shown]
        values, places = graph.cells(FORM, shown)
        forms = Column(values, places).cells()
        sizes = np.fromiter(map(len, values), np.int64, len(values))[places]
        has_space = graph.cells(MISC, shown).numbers(lambda misc: NO_SPACE not in misc)
        fused = []  # tokens that their words do not spell, as "do" for "de o"
        for words, row in _multiword_tokens(document, is_shown):
            has_space[words] = 0
            has_space[words.stop - 1] = NO_SPACE not in row[MISC]
            if "".join(forms[words]) != row[FORM]:
                forms[words], sizes[words] = [""] * (words.stop - words.start), 0
                forms[words.start], sizes[words.start] = row[FORM], len(row[FORM])
                fused.append(words)
        pieces = [""] * (2 * len(forms))
        pieces[::2], pieces[1::2] = forms, np.array(["", " "], object)[has_space].tolist()
        self.text = "".join(pieces)
        starts = np.cumsum(sizes + has_space) - sizes - has_space
        ends = starts + sizes
        for words in fused:
            starts[words], ends[words] = starts[words.start], ends[words.start]
        self.starts, self.ends = np.zeros((2, layout.size), np.int64)
        self.starts[self._rows], self.ends[self._rows] = starts, ends
        self.starts[layout.starts] = self.ends[layout.starts] = self.starts[layout.starts + 1]

    def bounds(self, sentences: Ints) -> tuple[Ints, Ints]:
        anchors = self._graph.layout.starts[sentences]
        return self.starts[anchors], self.ends[anchors + self._graph.layout.lengths[sentences]]

    def between(self, starts: Ints, ends: Ints) -> list[str]:
        text = self.text
        return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    def phrases(self, nodes: Ints) -> list[str]:
        """Each node with all that is below it in the tree. … stands for words that are not."""
        firsts, lasts, sizes = (own[nodes] for own in self._subtrees)
        found = self.between(self.starts[firsts], self.ends[lasts])
        for place in where(lasts - firsts >= sizes).tolist():
            found[place] = self._broken_phrase(nodes[place], firsts[place], lasts[place])
        return found

    @cached_property
    def _subtrees(self) -> tuple[Ints, Ints, Ints]:
        """For each node: its first and its last node, and how many it has."""
        parents = self._graph.parents
        firsts, lasts = np.arange(len(parents)), np.arange(len(parents))
        sizes = np.ones(len(parents), np.int64)
        below = above = self._rows
        while len(going := where(parents[above] != above)):
            below, above = below[going], parents[above[going]]
            np.minimum.at(firsts, above, below)
            np.maximum.at(lasts, above, below)
            np.add.at(sizes, above, 1)
        return firsts, lasts, sizes

    def _broken_phrase(self, node: int, first: int, last: int) -> str:
        parents = self._graph.parents
        above = np.arange(first, last + 1)
        while len(going := where((above != node) & (parents[above] != above))):
            above[going] = parents[above[going]]
        changes = first + where(np.diff(above == node, prepend=False, append=False))
        return " … ".join(self.between(self.starts[changes[::2]], self.ends[changes[1::2] - 1]))


def _multiword_tokens(document: Document, is_shown: Bools) -> Iterator[tuple[slice, list[str]]]:
    """With their words counted through the shown sentences alone."""
    flags = is_shown.tolist()
    lines = [line for line in document.other_lines if flags[line.sentence]]
    return replace(
        document, lengths=document.lengths * is_shown, other_lines=lines
    ).multiword_tokens()
