"""Sentences as arrays, and their grouping into windows and batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bilstm_parser.arrays import NONE, Ints, Layout
from bilstm_parser.config import Config
from bilstm_parser.errors import BparseError
from bilstm_parser.treebank.sentence import DEPREL, FORM, UPOS, Sentence
from bilstm_parser.treebank.trees import read_tree
from bilstm_parser.vocabulary import ROOT, UNKNOWN, Vocabulary, word_key

_WINDOW_LINES = 20_000
_WINDOW_CHARACTERS = 4_000_000


@dataclass(frozen=True)
class Batch:
    """One value for each row of the layout. Gold heads and labels are NONE unless asked for."""

    layout: Layout
    sentence_ids: Ints  # places in the batch that this one was selected from
    words: Ints
    tags: Ints
    vectors: Ints
    heads: Ints
    labels: Ints

    @classmethod
    def encode(
        cls,
        sentences: Sequence[Sentence],
        vocabulary: Vocabulary,
        config: Config,
        gold: bool = False,
    ) -> "Batch":
        layout = Layout(np.array([len(sentence) for sentence in sentences], np.int64))
        rows = [word for sentence in sentences for word in sentence.words]

        def ids(column: int, look_up: Callable[[str], int], at_root: int) -> Ints:
            values = [row[column] for row in rows]
            known = {value: look_up(value) for value in set(values)}
            found = np.full(layout.size, at_root, np.int64)
            found[layout.word_rows] = list(map(known.__getitem__, values))
            return found

        def word_id(form: str) -> int:
            return vocabulary.word_ids.get(word_key(form, config.normalize_words), UNKNOWN)

        heads = labels = np.full(layout.size, NONE, np.int64)
        if gold:
            heads = np.array([head for s in sentences for head in read_tree(s)], np.int64)
            labels = ids(DEPREL, lambda label: vocabulary.label_ids.get(label, NONE), NONE)
        no_vectors = np.zeros(layout.size, np.int64)
        return cls(
            layout=layout,
            sentence_ids=np.arange(len(sentences)),
            words=ids(FORM, word_id, ROOT),
            tags=ids(UPOS, lambda tag: vocabulary.tag_ids.get(tag, UNKNOWN), ROOT),
            vectors=ids(FORM, vocabulary.vector_id, 0) if vocabulary.vector_dim else no_vectors,
            heads=heads,
            labels=labels,
        )

    def select(self, sentences: Ints) -> "Batch":
        layout = Layout(self.layout.lengths[sentences])
        rows = layout.rows_in(self.layout, sentences)
        columns = (self.words, self.tags, self.vectors, self.heads, self.labels)
        return Batch(layout, sentences, *(column[rows] for column in columns))

    def distinct_rows(self) -> tuple[Ints, Ints]:
        """A row for each distinct (word, tag, vector), and each row's place among them."""
        columns = self.words, self.tags, self.vectors
        keys = np.ravel_multi_index(columns, [int(column.max()) + 1 for column in columns])
        _, rows, places = np.unique(keys, return_index=True, return_inverse=True)
        return rows, places

    def trees(self) -> list[list[int]]:
        return [self.heads[span].tolist() for span in self.layout.spans()]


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
