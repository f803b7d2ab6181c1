"""What a student imitates: a transformer's features of each word, in their main directions."""

import numpy as np

from bilstm_parser.arrays import Floats
from bilstm_parser.config import Config
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import FORM
from bilstm_parser.runtime.inputs.transformer import sentence_forms, source_for
from bilstm_parser.runtime.parsers.biaffine import IMITATED_VALUES

_SAMPLE_WORDS = 25_000
_LEAST_VARIANCE = 1e-6
_LEAST_TELLING_VARIANCE = 1e-3


class Imitation:
    """It follows from the gold data alone, so a resumed run has the same targets."""

    def __init__(self, config: Config, gold: Corpus) -> None:
        self._source = source_for(config)
        step = -(-gold.lengths.sum() // _SAMPLE_WORDS)
        sample = self._features(gold.select(np.arange(0, len(gold.lengths), step)))
        self._means = sample.mean(axis=0)
        deviations = np.maximum(sample.std(axis=0), _LEAST_VARIANCE**0.5)
        directions = _main_directions((sample - self._means) / deviations)
        self._projection = directions / deviations[:, None]

    def targets(self, sentences: Corpus) -> Floats:
        """[word, value], with a mean square near 1."""
        return (self._features(sentences) - self._means) @ self._projection

    def _features(self, sentences: Corpus) -> Floats:
        forms = sentence_forms(*sentences.read(FORM), sentences.lengths)
        return np.concatenate(self._source.features(forms), dtype=np.float32)


def _main_directions(standardised: Floats) -> Floats:
    """[feature, value]. They are half whitened, so that the first few do not drown the others."""
    variances, vectors = np.linalg.eigh(standardised.T @ standardised / len(standardised))
    variances = np.maximum(variances[-IMITATED_VALUES:], _LEAST_VARIANCE)
    vectors = vectors[:, -IMITATED_VALUES:]
    signs = np.sign(vectors[abs(vectors).argmax(axis=0), range(len(variances))])  # eigh's may vary
    scales = signs * variances**-0.25 / np.sqrt(np.sqrt(variances).mean())
    scales *= variances > _LEAST_TELLING_VARIANCE  # a few gold words span only a few directions
    return np.pad(vectors * scales, ((0, 0), (0, IMITATED_VALUES - len(variances))))
