"""Learning the parts of a model that stand beside its parser. None of them needs DyNet."""

import logging
from typing import Any

from bilstm_parser.config import Config
from bilstm_parser.tagging.fitting import fit_tagger
from bilstm_parser.tagging.lemma_lexicon import LemmaLexicon
from bilstm_parser.tagging.tagger import Tagger
from bilstm_parser.tokenizer.fitting import fit_tokenizer
from bilstm_parser.tokenizer.tokenizer import Tokenizer
from bilstm_parser.training.data import TrainingData
from bilstm_parser.training.inherited_parts import better_tagger, better_tokenizer
from bilstm_parser.treebank.rulebook import Rulebook

log = logging.getLogger(__name__)


def learn_parts(config: Config, data: TrainingData) -> dict[str, Any]:
    """Those that the settings ask for, by their names in `Model`."""
    start, parts = data.start, dict[str, Any]()
    if not config.tags_itself:
        parts["tagger"] = _tagger(config, data)
    if config.tokenizer:
        parts["tokenizer"] = _tokenizer(data)
    if config.lemmatizer:
        parts["lemmas"] = LemmaLexicon.learn(data.corpus, start.lemmas if start else None)
    if config.ud_rules:
        parts["rules"] = Rulebook.learn(data.corpus, start.rules if start else None)
    return parts


def _tokenizer(data: TrainingData) -> Tokenizer:
    if data.start and data.start.tokenizer:
        return better_tokenizer(data.start.tokenizer, data.train, data.dev)
    log.info("training the tokeniser")
    return fit_tokenizer(data.train)


def _tagger(config: Config, data: TrainingData) -> Tagger | None:
    if data.tagging:
        return data.tagging.tagger
    log.info("training the tagger")
    old, new = data.start.tagger if data.start else None, fit_tagger(data.train, config)
    return better_tagger(old, new, data.dev) if old and new else old or new
