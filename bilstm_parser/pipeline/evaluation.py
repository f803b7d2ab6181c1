"""Scoring a model on gold data."""

import itertools

from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.pipeline.stage import Counts
from bilstm_parser.scoring.pairing import NamedSentences
from bilstm_parser.scoring.report import EvalReport, read_named, report
from bilstm_parser.treebank.gold import Source
from bilstm_parser.treebank.reader import Reader
from bilstm_parser.treebank.sentence import Sentence


def evaluate_model(
    pipeline: Pipeline, gold: Source, reader: Reader, punctuation: bool
) -> EvalReport:
    counts = Counts()
    name, sentences = read_named(gold, reader)
    originals, inputs = itertools.tee(sentences)
    parsed = pipeline.annotated(map(Sentence.copy, inputs), counts)
    found = report(
        NamedSentences(name, originals), NamedSentences("the model's output", parsed), punctuation
    )
    if counts.tagged:  # even if every tag came out right
        found.conditions["tags"] = "predicted"
    if pipeline.model.config.reads_gold:
        found.conditions["note"] = "a diagnostic: this ablated model reads the gold tree"
    return found
