"""Scoring a model on gold data."""

import itertools

from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.stage import Counts
from bilstm_parser.scoring.alignment import Alignment
from bilstm_parser.scoring.report import Report, report
from bilstm_parser.treebank.gold import Source, read_source
from bilstm_parser.treebank.reader import Reader


def evaluate_model(pipeline: Pipeline, gold: Source, reader: Reader, punctuation: bool) -> Report:
    counts = Counts()
    pairs = pipeline.predictions(read_source(gold, reader), counts)
    found = report(itertools.starmap(Alignment.of_same_words, pairs), punctuation)
    if counts.tagged:  # even if every tag came out right
        found.conditions["tags"] = "predicted"
    if pipeline.model.config.reads_gold:
        found.conditions["note"] = "a diagnostic: this ablated model reads the gold tree"
    return found
