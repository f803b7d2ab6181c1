"""What a parser reads of each word. A new input is a file here and a line in `_INPUTS`."""

from bilstm_parser.config import Config
from bilstm_parser.runtime.inputs.input import Input
from bilstm_parser.runtime.inputs.tags import Tags
from bilstm_parser.runtime.inputs.transformer import Transformer
from bilstm_parser.runtime.inputs.vectors import PretrainedVectors
from bilstm_parser.runtime.inputs.words import Grams, Words
from bilstm_parser.vocabulary.vocabulary import Vocabulary

# In the order of a word's vector.
_INPUTS: list[type[Input]] = [Words, Grams, Tags, PretrainedVectors, Transformer]


def inputs_of(config: Config, vocabulary: Vocabulary) -> list[Input]:
    return [kind(config, vocabulary) for kind in _INPUTS if kind.applies(config, vocabulary)]
