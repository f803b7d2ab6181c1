"""Scoring a model in training on the dev set."""

import logging
from dataclasses import replace

from bilstm_parser.arrays import NONE
from bilstm_parser.errors import DataError
from bilstm_parser.pipeline.model import Model
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.runtime.batches import Batch
from bilstm_parser.scoring.scorer import score
from bilstm_parser.training.monitor import Record
from bilstm_parser.treebank.sentence import BLANK, DEPREL, Sentence

log = logging.getLogger(__name__)


def check_dev(model: Model, sentences: list[Sentence]) -> None:
    pipeline = Pipeline(model, Options(precision="float32"), quiet=True)
    for sentence in sentences:
        pipeline.check(sentence)


class DevSet:
    def __init__(self, model: Model, sentences: list[Sentence]) -> None:
        self.sentences = sentences
        self.trees = Batch.encode(sentences, model.vocabulary, model.config, gold=True)
        if (self.trees.heads == NONE).all():
            raise DataError(f"{sentences[0].source}: no dev word has a HEAD; give a parsed --dev")
        if all(set(sentence.column(DEPREL)) == {BLANK} for sentence in sentences):
            log.warning("no dev word has a DEPREL, so dev LAS only measures heads")
        self._scored = False

    def scores(self, model: Model) -> Record:
        tags = "predicted" if model.config.tags_itself else "auto"
        pipeline = Pipeline(model, Options(tags, precision="float32"), quiet=self._scored)
        scores = score(pipeline.predictions(self.sentences), partial=True)
        self._scored = True
        return {"dev_uas": scores.uas, "dev_las": scores.las, "dev_las_full": scores.las_full}

    def calibrated(self, model: Model) -> Model:
        return replace(model, weights=model.network.calibrated(model.weights, self.trees))
