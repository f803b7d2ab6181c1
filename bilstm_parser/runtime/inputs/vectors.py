"""A word's pretrained vector, which is stored with the weights but never trained."""

from bilstm_parser.arrays import Ints
from bilstm_parser.config import Config
from bilstm_parser.runtime.inputs.input import TableInput
from bilstm_parser.runtime.weights import VECTORS, Shapes
from bilstm_parser.vocabulary.vocabulary import Vocabulary


class PretrainedVectors(TableInput):
    name = VECTORS
    id_of_root = 0  # the row of zeros
    has_unknown_row = False

    def __init__(self, config: Config, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary)
        self.width = vocabulary.vector_dim

    @classmethod
    def applies(cls, config: Config, vocabulary: Vocabulary) -> bool:
        return vocabulary.vector_dim > 0

    def look_up(self, values: list[str]) -> Ints:
        return self.vocabulary.vector_ids(values)

    def untrained_shapes(self) -> Shapes:
        return {self.name: (len(self.vocabulary.vector_words) + 1, self.width)}
