"""The training trees as a network sees them. A batch is encoded only when it is wanted."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from bilstm_parser.arrays import NONE, Bools, Floats, Ints
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import column_named
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.network import Network
from bilstm_parser.vocabulary.vocabulary import MISSING, ROOT

RELATED = MISSING  # a row of the tag table that a parser which tags has no other use for


@dataclass(frozen=True)
class Examples:
    corpus: Corpus
    network: Network[Any]
    imitated: Callable[[Corpus], Floats] | None = None
    first_related: int = sys.maxsize  # the sentences from here on follow other conventions

    def select(self, sentences: Ints) -> Batch:
        columns = self.corpus.select(sentences)
        batch = Batch.of(columns, self.network.inputs).with_gold(columns, self.network.vocabulary)
        owners = sentences[batch.layout.sentence_of]
        targets = {
            name: np.where(self._annotated[name][owners], classes, NONE)
            for name, classes in batch.targets.items()
        }
        if self.network.config.tags_itself:
            # In place of its tags, the network is told that a sentence is related. It can then
            # keep the conventions apart, and what it parses later never has this mark.
            marked = (owners >= self.first_related) & (batch.tags != ROOT)
            batch = batch.with_inputs(tags=np.where(marked, RELATED, batch.tags))
        imitated = self.imitated(columns) if self.imitated else None
        return replace(batch, sentence_ids=sentences, targets=targets, imitated=imitated)

    @cached_property
    def _annotated(self) -> dict[str, Bools]:
        heads = self.network.vocabulary.column_heads
        return {head.name: self.corpus.annotated(column_named(head.name)) for head in heads}
