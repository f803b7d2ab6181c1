"""The training trees as a network sees them. A batch is encoded only when it is wanted."""

from dataclasses import dataclass, replace
from typing import Any

from bilstm_parser.arrays import Ints
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.runtime.network import Network
from bilstm_parser.treebank.corpus import Corpus


@dataclass(frozen=True)
class Examples:
    corpus: Corpus
    network: Network[Any]

    def select(self, sentences: Ints) -> Batch:
        columns = self.corpus.select(sentences)
        batch = Batch.of(columns, self.network.inputs).with_gold(columns, self.network.vocabulary)
        return replace(batch, sentence_ids=sentences)
