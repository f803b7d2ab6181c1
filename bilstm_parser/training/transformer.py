"""A run's transformer features: computed once before it begins, and kept beside its model."""

import logging
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

from bilstm_parser.config import Config
from bilstm_parser.document.sentence import FORM
from bilstm_parser.runtime.batches import windows
from bilstm_parser.runtime.inputs.transformer import sentence_forms, source_for, unopened_source
from bilstm_parser.training.data import TrainingData
from bilstm_parser.vocabulary.vocabulary import composed

_SPREAD = 0.25  # of each standardised value, so that these many do not drown the embeddings
_SECONDS_BETWEEN_REPORTS = 60
_SENTENCES_AT_ONCE = 2000
log = logging.getLogger(__name__)


@contextmanager
def features_kept(config: Config, path: str, jobs: int = 1) -> Iterator[str]:
    """Yields where. An empty path is a temporary file, which needs a name for several jobs."""
    with ExitStack() as stack:
        if config.transformer or config.imitate:
            if jobs > 1 and not path:
                folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="bparse-"))
                path = os.path.join(folder, "features")
            stack.enter_context(unopened_source(config).kept_in(path))
        yield path


def measure_features(config: Config, data: TrainingData) -> dict[str, Any]:
    """What the vocabulary records of the transformer. Empty if the run has none."""
    if not config.transformer:
        return {}
    source, words, reported = source_for(config), 0, time.monotonic()
    log.info(f"computing the features of {source.name}")
    sums: Any = 0
    for window in windows(data.train):
        forms = [list(map(composed, sentence.column(FORM))) for sentence in window]
        features = np.concatenate(source.features(forms)).astype(np.float32)
        sums += np.array([own.sum(axis=0, dtype=float) for own in (features, features**2)])
        words += len(features)
        if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
            log.info(f"features of {words:,} of {data.corpus.lengths.sum():,} words")
            reported = time.monotonic()
    if data.related:  # now, since whole windows are encoded faster than minibatches
        lengths = data.related.lengths
        log.info(f"computing the features of {lengths.sum():,} related words")
        forms = sentence_forms(*data.related.read(FORM), lengths)
        for start in range(0, len(forms), _SENTENCES_AT_ONCE):
            source.features(forms[start : start + _SENTENCES_AT_ONCE])
    means, squares = sums / words
    deviations = np.sqrt(np.maximum(squares - means**2, 1e-6))
    return {
        **source.new_record(),
        "means": means.round(5).tolist(),
        "scales": (_SPREAD / deviations).round(5).tolist(),
    }
