"""The training trees as a network sees them. A batch is encoded only when it is wanted."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bilstm_parser.arrays import NONE, Bools, Floats, Ints
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.network import Network
from bilstm_parser.treebank.corpus import Corpus
from bilstm_parser.treebank.sentence import column_named


@dataclass(frozen=True)
class Examples:
    corpus: Corpus
    network: Network[Any]
    imitated: Callable[[Corpus], Floats] | None = None

    def select(self, sentences: Ints) -> Batch:
        columns = self.corpus.select(sentences)
        batch = Batch.of(columns, self.network.inputs).with_gold(columns, self.network.vocabulary)
        owners = sentences[batch.layout.sentence_of]
        targets = {
            name: np.where(self._annotated[name][owners], classes, NONE)
            for name, classes in batch.targets.items()
        }
        imitated = self.imitated(columns) if self.imitated else None
        return replace(batch, sentence_ids=sentences, targets=targets, imitated=imitated)

    @cached_property
    def _annotated(self) -> dict[str, Bools]:
        heads = self.network.vocabulary.column_heads
        return {head.name: self.corpus.annotated(column_named(head.name)) for head in heads}
