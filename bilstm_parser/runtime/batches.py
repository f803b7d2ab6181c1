"""Sentences as arrays, and their grouping into windows and batches."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import NONE, Floats, Ints, Layout, distinct
from bilstm_parser.config import Config
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import DEPREL, FORM, Sentence
from bilstm_parser.errors import BparseError
from bilstm_parser.runtime.inputs import inputs_of
from bilstm_parser.runtime.inputs.input import Input, Kind
from bilstm_parser.ud.repair import Constraints
from bilstm_parser.vocabulary.vocabulary import ROOT, UNKNOWN, Vocabulary

_WINDOW_LINES = 20_000
_WINDOW_CHARACTERS = 4_000_000


@dataclass(frozen=True)
class Batch:
    """A value or several for each row of the layout. Gold ones are NONE unless asked for."""

    layout: Layout
    sentence_ids: Ints  # places in what this batch was selected from
    forms: Ints  # equal numbers for equal forms
    inputs: Mapping[str, NDArray[Any]]  # the ids or the vectors of each `Input`, by its name
    kinds: Mapping[str, Kind]  # of those inputs
    fixed: Ints  # heads that parsing must keep; see decoders/completion.py
    heads: Ints
    labels: Ints
    targets: Mapping[str, Ints]  # the gold classes, by the name of each `ColumnHead`
    constraints: Constraints | None = None  # of UD's rules
    imitated: Floats | None = None  # [word, value], in training; `select` drops it

    @classmethod
    def encode(
        cls,
        sentences: Sequence[Sentence],
        vocabulary: Vocabulary,
        config: Config,
        gold: bool = False,
    ) -> "Batch":
        document = Document.of(sentences)
        batch = cls.of(document, inputs_of(config, vocabulary))
        return batch.with_gold(document, vocabulary) if gold else batch

    @classmethod
    def of(cls, document: Document, inputs: Sequence[Input]) -> "Batch":
        layout = Layout(document.lengths)
        read = {column: document.read(column) for column in {part.column for part in inputs}}
        _, places = read[FORM]
        unknown = np.full(layout.size, NONE, np.int64)
        return cls(
            layout=layout,
            sentence_ids=np.arange(len(layout.lengths)),
            # Numbered by this text alone: the order of a product's rows can change its rounding.
            forms=layout.with_roots(places) + 1,
            inputs={part.name: part.encode(*read[part.column], layout) for part in inputs},
            kinds={part.name: part.kind for part in inputs},
            fixed=unknown,
            heads=unknown,
            labels=unknown,
            targets={},
        )

    @property
    def tags(self) -> Ints:
        return self.inputs["tags"]

    def with_inputs(self, **ids: Ints) -> "Batch":
        return replace(self, inputs={**self.inputs, **ids})

    def with_gold(self, document: Document, vocabulary: Vocabulary) -> "Batch":
        with_roots = self.layout.with_roots
        return replace(
            self,
            heads=with_roots(document.heads()),
            labels=with_roots(document.read(DEPREL).ids(vocabulary.label_ids)),
            targets={h.name: with_roots(h.targets(document)) for h in vocabulary.column_heads},
        )

    def select(self, sentences: Ints) -> "Batch":
        layout = Layout(self.layout.lengths[sentences])
        rows = layout.rows_in(self.layout, sentences)
        return Batch(
            layout=layout,
            sentence_ids=sentences,
            forms=self.forms[rows],
            inputs={name: ids.take(rows, axis=0) for name, ids in self.inputs.items()},
            kinds=self.kinds,
            fixed=self.fixed[rows],
            heads=self.heads[rows],
            labels=self.labels[rows],
            targets={name: classes[rows] for name, classes in self.targets.items()},
            constraints=self.constraints and self.constraints.select(rows),
        )

    def untagged(self) -> "Batch":
        return self.with_inputs(tags=np.where(self.tags == ROOT, ROOT, UNKNOWN))

    def distinct_rows(self) -> tuple[Ints, Ints]:
        """A row for each distinct (form, tag), and each row's place among them."""
        if Kind.VECTOR in self.kinds.values():  # they depend on context
            return np.arange(self.layout.size), np.arange(self.layout.size)
        return distinct(self.forms * (self.tags.max() + 1) + self.tags)


def group_by_size(sizes: Ints, budget: int, unit: int = 1) -> Iterator[Ints]:
    """Indices, largest first, in groups whose padded size fits the budget, or else alone.

    A group of more than `unit` indices has a multiple of it, unless it is the last.
    """
    order = np.argsort(-sizes, kind="stable")
    start = 0
    while start < len(order):
        count = max(1, budget // int(sizes[order[start]]))
        if count > unit:
            count -= count % unit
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
