"""Scoring a treebank without a model: each fold is judged by one trained on the others."""

import logging
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

from bilstm_parser.analysis.gold import Gold
from bilstm_parser.analysis.scored_words import ScoredWords, scored_words
from bilstm_parser.analysis.selection import repeat_key
from bilstm_parser.config import Config
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import Sentence
from bilstm_parser.errors import DataError, counted
from bilstm_parser.pipeline.options import check_confidence
from bilstm_parser.training.data import TrainingData, check_tree
from bilstm_parser.training.loop import train
from bilstm_parser.treebank.jackknife import jackknife

log = logging.getLogger(__name__)


def jackknifed_scores(
    gold: Gold, config: Config, tags: str, documents: bool, executor: Executor | None
) -> ScoredWords:
    check_confidence(config)
    sentences = list(gold.sentences)
    problems = (sentence.problem(partial(check_tree, config)) for sentence in sentences)
    if faults := list(filter(None, problems)):
        count = counted(len(faults), "invalid sentence")
        log.warning(f"{count} will be judged, but not learned from; the first is {faults[0]}")
    log.info(f"training {config.folds} models, each without one fold; --model would need none")
    judge = partial(_judge_fold, config, tags)
    return ScoredWords.joined(jackknife(sentences, judge, config.folds, documents, executor))


def _judge_fold(
    config: Config, tags: str, others: list[Sentence], fold: list[Sentence]
) -> list[ScoredWords]:
    # A copy in another fold would teach the model the very mistake that it is to find.
    judged = set(map(repeat_key, fold))
    lessons = [
        sentence
        for sentence in others
        if repeat_key(sentence) not in judged and not sentence.problem(partial(check_tree, config))
    ]
    if not lessons:
        raise DataError(
            f"{fold[0].source}: too few different valid sentences to learn from; give --model"
        )
    model = train(replace(config, tokenizer=False), TrainingData.of(config, lessons))
    return [scored_words(model, Document.of(fold), tags)]
