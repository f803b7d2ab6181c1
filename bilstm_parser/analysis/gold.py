"""The gold trees of one treebank, or of several pooled, as a value for each word."""

import itertools
import sys
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from bilstm_parser.arrays import Bools, Ints
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import BLANK, DEPREL, FORM, UPOS, Sentence, comment_in
from bilstm_parser.document.trees import read_acyclic_heads
from bilstm_parser.errors import ConfigError, DataError, quote
from bilstm_parser.io.files import PathLike, input_name
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.scoring.scorer import punctuation_in, unlabelled
from bilstm_parser.treebank.gold import read_documents
from bilstm_parser.treebank.packed import PackedSentences


class Gold:
    def __init__(self, paths: Sequence[PathLike], reader: Reader) -> None:
        self.forms: list[str] = []
        self.tags: list[str] = []
        self.labels: list[str] = []
        self._punctuation: list[bool] = []
        self._lengths: list[int] = []
        self._names: list[str] = []
        self._ends = [0]  # of the treebanks
        self.sentences = PackedSentences()
        for path in paths:
            for document in read_documents([path], reader):
                self._add(document, names_source=len(paths) > 1)
            if len(self._lengths) == self._ends[-1]:
                raise DataError(f"{input_name(path)}: there are no sentences; give a CoNLL-U file")
            self._ends.append(len(self._lengths))
        self.treebanks = [
            self.sentences[start:end] for start, end in itertools.pairwise(self._ends)
        ]
        self.punctuation: Bools = np.array(self._punctuation)
        self.lengths: Ints = np.array(self._lengths)
        self.starts: Ints = np.cumsum(self.lengths) - self.lengths
        self.sentence_of: Ints = np.repeat(np.arange(len(self.lengths)), self.lengths)
        self.nodes: Ints = np.arange(len(self.forms)) - self.starts[self.sentence_of] + 1

    def _add(self, document: Document, names_source: bool) -> None:
        self.sentences.add(document)
        # Interned, so that a word costs a pointer in each list.
        self.forms += document.read(FORM).cells(sys.intern)
        self.tags += document.read(UPOS).cells(sys.intern)
        self.labels += document.read(DEPREL).cells(sys.intern)
        self._punctuation += punctuation_in(document).tolist()
        self._lengths += document.lengths.tolist()
        origins, _, comments, _ = document.attributes
        for origin, own in zip(origins, comments, strict=True):
            name = comment_in(own.split("\n"), "sent_id") or str(
                len(self._names) - self._ends[-1] + 1
            )
            self._names.append(f"{origin.source}:{name}" if names_source else name)

    @cached_property
    def trees(self) -> list[list[int]]:
        """Read only when needed, since impact on decisions works on unannotated text."""
        return [read_acyclic_heads(sentence) for sentence in self.sentences]

    @cached_property
    def heads(self) -> Ints:
        return np.array([head for tree in self.trees for head in tree[1:]])

    @cached_property
    def ids(self) -> list[str]:
        """`sent_id`, or else the number in the file; after the file's name if there are several."""
        uses = Counter(self._names)  # joined files repeat their ids; an id must find one sentence
        numbered = enumerate(self._names, 1)
        return [name if uses[name] == 1 else f"{name}@{number}" for number, name in numbered]

    def check_labels(self, counted: Bools) -> None:
        for word, label in enumerate(self.labels):
            if label == BLANK and counted[word]:
                raise unlabelled(self.sentences[self.sentence_of[word]], int(self.nodes[word]) - 1)

    def alone(self, sentence: int) -> list[list[Sentence]]:
        """The treebanks with nothing in them but this sentence."""
        return [
            [self.sentences[sentence]] if start <= sentence < end else []
            for start, end in itertools.pairwise(self._ends)
        ]

    def span(self, sentence: int) -> slice:
        start = int(self.starts[sentence])
        return slice(start, start + int(self.lengths[sentence]))

    def find(self, name: str) -> int:
        """The index of the sentence with this id, or else with this number."""
        if name in self.ids:
            return self.ids.index(name)
        count = len(self.ids)
        if name.isascii() and name.isdigit() and len(name) < 12 and 1 <= int(name) <= count:
            return int(name) - 1
        raise ConfigError(
            f"there is no sentence {quote(name)}; give an id such as {quote(self.ids[0], 100)}, "
            f"or a number from 1 to {count}"
        )
