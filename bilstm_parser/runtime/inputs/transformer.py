"""A frozen transformer's vector for a word in its sentence, standardised."""

from typing import TYPE_CHECKING, cast

import numpy as np

from bilstm_parser.arrays import Floats, Ints, Layout
from bilstm_parser.config import BiaffineConfig, Config
from bilstm_parser.io.storage import require
from bilstm_parser.runtime.inputs.input import Input
from bilstm_parser.vocabulary.vocabulary import Vocabulary, composed

if TYPE_CHECKING:
    from bilstm_parser.runtime.transformer.features import FeatureSource


def source_for(config: Config) -> "FeatureSource":
    """With the encoder that the settings name. It is fetched now, or this fails."""
    source = unopened_source(config)
    source.files()
    return source


def unopened_source(config: Config) -> "FeatureSource":
    """The same object, for a trained model, whose record may lead to another folder or revision."""
    from bilstm_parser.runtime.transformer.features import feature_source  # late: few need it

    config = cast(BiaffineConfig, config)  # it has the same settings for a transformer
    name = config.transformer or config.imitate
    return feature_source(name, config.transformer_layer, config.transformer_mix)


def sentence_forms(values: list[str], places: Ints, lengths: Ints) -> list[list[str]]:
    """From what `Document.read` gives to what an encoder reads."""
    forms = np.array(list(map(composed, values)), object)[places]
    return [own.tolist() for own in np.split(forms, np.cumsum(lengths)[:-1])]


class Transformer(Input):
    name = "transformer"

    def __init__(self, config: Config, vocabulary: Vocabulary) -> None:
        from bilstm_parser.runtime.transformer.source import is_sound  # late: few need it

        super().__init__(config, vocabulary)
        require(is_sound(vocabulary.transformer), "the record of its transformer is malformed")
        self._means = np.array(vocabulary.transformer["means"], np.float32)
        self._scales = np.array(vocabulary.transformer["scales"], np.float32)
        self.width = len(self._means)

    @classmethod
    def applies(cls, config: Config, vocabulary: Vocabulary) -> bool:
        return bool(vocabulary.transformer)

    def check(self) -> None:
        unopened_source(self.config).files(self.vocabulary.transformer)

    def encode(self, values: list[str], places: Ints, layout: Layout) -> Floats:
        sentences = sentence_forms(values, places, layout.lengths)
        source, record = unopened_source(self.config), self.vocabulary.transformer
        features = np.concatenate(source.features(sentences, record))
        vectors = np.zeros((layout.size, self.width), np.float32)
        vectors[layout.word_rows] = (features - self._means) * self._scales
        return vectors
