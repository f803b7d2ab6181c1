"""The embedding of a word's UPOS."""

import numpy as np

from bilstm_parser.arrays import Ints
from bilstm_parser.config import Config
from bilstm_parser.document.sentence import UPOS
from bilstm_parser.runtime.inputs.input import TableInput
from bilstm_parser.runtime.weights import Specs, table
from bilstm_parser.vocabulary.vocabulary import RESERVED, UNKNOWN, Vocabulary


class Tags(TableInput):
    """A batch has the ids even at width 0, since they say which tags were given."""

    name = "tags"
    column = UPOS

    def __init__(self, config: Config, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary)
        self.width, self.dropout = config.tag_dim, config.tag_dropout

    def look_up(self, values: list[str]) -> Ints:
        return np.array([self.vocabulary.tag_ids.get(tag, UNKNOWN) for tag in values], np.int64)

    def specs(self) -> Specs:
        rows = RESERVED + len(self.vocabulary.tags)
        return {self.name: table(rows, self.width)} if self.width else {}
