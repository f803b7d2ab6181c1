"""Sentences as arrays, and their grouping into windows and batches."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from bilstm_parser.arrays import NONE, Bools, Ints, Layout
from bilstm_parser.config import Config
from bilstm_parser.errors import BparseError
from bilstm_parser.runtime.lexicon import GRAMS, VECTOR, WORD, Lexicon
from bilstm_parser.treebank.columns import Columns, SentenceColumns
from bilstm_parser.treebank.sentence import DEPREL, FORM, UPOS, Sentence, column_named
from bilstm_parser.treebank.trees import is_projective, read_partial_tree
from bilstm_parser.vocabulary.vocabulary import ROOT, UNKNOWN, Vocabulary, numbered

_WINDOW_LINES = 20_000
_WINDOW_CHARACTERS = 4_000_000


@dataclass(frozen=True)
class Batch:
    """A value or several for each row of the layout. Gold ones are NONE unless asked for."""

    layout: Layout
    sentence_ids: Ints  # places in the batch that this one was selected from
    forms: Ints  # equal numbers for equal forms
    words: Ints
    grams: Ints  # [row, gram]
    tags: Ints
    vectors: Ints
    fixed: Ints  # heads that parsing must keep; see decoders/completion.py
    heads: Ints
    labels: Ints
    auxiliary: Ints  # [row, column of `Vocabulary.auxiliary`]

    @classmethod
    def encode(
        cls,
        sentences: Sequence[Sentence],
        vocabulary: Vocabulary,
        config: Config,
        gold: bool = False,
    ) -> "Batch":
        columns = SentenceColumns(sentences)
        batch = cls.of(columns, Lexicon(vocabulary, config))
        return batch.with_gold(sentences, vocabulary) if gold else batch

    @classmethod
    def of(cls, columns: Columns, lexicon: Lexicon) -> "Batch":
        layout = Layout(columns.lengths)
        distinct, places = columns.read(FORM)
        # Numbered by this text alone: the order of a product's rows can change its rounding.
        forms = np.zeros(layout.size, np.int64)
        forms[layout.word_rows] = places + 1
        entries = lexicon.entries(distinct)
        unknown = np.full(layout.size, NONE, np.int64)
        return cls(
            layout=layout,
            sentence_ids=np.arange(len(layout.lengths)),
            forms=forms,
            words=entries[forms, WORD],
            grams=entries[forms, GRAMS],
            tags=_ids(columns, layout, UPOS, lexicon.vocabulary.tag_ids, UNKNOWN, ROOT),
            vectors=entries[forms, VECTOR],
            fixed=unknown,
            heads=unknown,
            labels=unknown,
            auxiliary=np.empty((layout.size, 0), np.int64),
        )

    def with_gold(self, sentences: Sequence[Sentence], vocabulary: Vocabulary) -> "Batch":
        columns, layout = SentenceColumns(sentences), self.layout
        auxiliary = np.empty((layout.size, len(vocabulary.auxiliary)), np.int64)
        for place, (name, classes) in enumerate(vocabulary.auxiliary.items()):
            auxiliary[:, place] = _ids(columns, layout, column_named(name), numbered(classes, 0))
        return replace(
            self,
            heads=np.array([head for s in sentences for head in read_partial_tree(s)], np.int64),
            labels=_ids(columns, layout, DEPREL, vocabulary.label_ids),
            auxiliary=auxiliary,
        )

    def select(self, sentences: Ints) -> "Batch":
        layout = Layout(self.layout.lengths[sentences])
        rows = layout.rows_in(self.layout, sentences)
        return Batch(layout, sentences, *(getattr(self, f.name)[rows] for f in fields(self)[2:]))

    def untagged(self) -> "Batch":
        return replace(self, tags=np.where(self.tags == ROOT, ROOT, UNKNOWN))

    def distinct_rows(self) -> tuple[Ints, Ints]:
        """A row for each distinct (form, tag), and each row's place among them."""
        keys = self.forms * (self.tags.max() + 1) + self.tags
        _, rows, places = np.unique(keys, return_index=True, return_inverse=True)
        return rows, places

    def trees(self) -> list[list[int]]:
        return [self.heads[span].tolist() for span in self.layout.spans()]

    @cached_property
    def crossing(self) -> Bools:
        """Which gold trees have crossing arcs."""
        return np.array([not is_projective(tree) for tree in self.trees()])


def _ids(
    columns: Columns,
    layout: Layout,
    column: int,
    known: Mapping[str, int],
    unknown: int = NONE,
    at_root: int = NONE,
) -> Ints:
    values, places = columns.read(column)
    found = np.full(layout.size, at_root, np.int64)
    found[layout.word_rows] = np.array([known.get(value, unknown) for value in values])[places]
    return found


def group_by_size(sizes: Ints, budget: int) -> Iterator[Ints]:
    """Indices, largest first, in groups whose padded size fits the budget, or else alone."""
    order = np.argsort(-sizes, kind="stable")
    start = 0
    while start < len(order):
        count = max(1, budget // int(sizes[order[start]]))
        yield order[start : start + count]
        start += count


def windows(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    """Cut a stream into lists of bounded size. What precedes a fault still comes out."""
    window: list[Sentence] = []
    lines = characters = 0
    try:
        for sentence in sentences:
            window.append(sentence)
            lines += len(sentence.lines)
            characters += sum(map(len, sentence.lines))
            if lines >= _WINDOW_LINES or characters >= _WINDOW_CHARACTERS:
                yield window
                window, lines, characters = [], 0, 0
    except BparseError:
        yield window
        raise
    if window:
        yield window
