"""The gold trees of one treebank, or of several pooled, as a value for each word."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from bilstm_parser.arrays import Ints
from bilstm_parser.errors import ConfigError, DataError, quote
from bilstm_parser.io.files import PathLike, input_name
from bilstm_parser.treebank.reader import Reader
from bilstm_parser.treebank.sentence import DEPREL, Sentence
from bilstm_parser.treebank.trees import read_tree


class Gold:
    def __init__(self, paths: Sequence[PathLike], reader: Reader) -> None:
        self.treebanks = [read_sentences(path, reader) for path in paths]
        self.sentences = [sentence for treebank in self.treebanks for sentence in treebank]
        self.words = [word for sentence in self.sentences for word in sentence.words]
        self.labels = [word[DEPREL] for word in self.words]
        self.lengths: Ints = np.array([len(sentence) for sentence in self.sentences])
        self.starts: Ints = np.cumsum(self.lengths) - self.lengths
        self.sentence_of: Ints = np.repeat(np.arange(len(self.lengths)), self.lengths)
        self.nodes: Ints = np.arange(len(self.words)) - self.starts[self.sentence_of] + 1

    @cached_property
    def trees(self) -> list[list[int]]:
        """Read only when needed, since impact on decisions works on unannotated text."""
        return [read_tree(sentence) for sentence in self.sentences]

    @cached_property
    def heads(self) -> Ints:
        return np.array([head for tree in self.trees for head in tree[1:]])

    @cached_property
    def ids(self) -> list[str]:
        """`sent_id`, or else the number in the file; after the file's name if there are several."""
        pooled = len(self.treebanks) > 1
        names = [
            f"{sentence.source}:" * pooled + (sentence.comment("sent_id") or str(number))
            for treebank in self.treebanks
            for number, sentence in enumerate(treebank, 1)
        ]
        uses = Counter(names)  # joined files repeat their ids, and an id must find one sentence
        return [name if uses[name] == 1 else f"{name}@{at}" for at, name in enumerate(names, 1)]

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


def read_sentences(path: PathLike, reader: Reader) -> list[Sentence]:
    sentences = list(filter(len, reader.read(path)))
    if not sentences:
        raise DataError(f"{input_name(path)}: there are no sentences; give a CoNLL-U file")
    return sentences
