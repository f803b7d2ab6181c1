"""Learning the parts of a model that stand beside its parser. None of them needs DyNet."""

import logging
from collections import Counter
from itertools import chain
from typing import Any

from bilstm_parser.config import Config
from bilstm_parser.tagging.evidence import LemmaEvidence
from bilstm_parser.tagging.fitting import fit_tagger
from bilstm_parser.tagging.lemma_lexicon import LemmaLexicon
from bilstm_parser.tagging.tagger import Tagger
from bilstm_parser.tokenizer.fitting import fit_tokenizer
from bilstm_parser.tokenizer.tokenizer import Tokenizer
from bilstm_parser.training.data import TrainingData
from bilstm_parser.training.inherited_parts import better_tagger, better_tokenizer
from bilstm_parser.training.tagger_corrections import corrected_tagger
from bilstm_parser.ud.rulebook import Rulebook

_PARAGRAPHS_AT_ONCE = 500
log = logging.getLogger(__name__)


def learn_parts(config: Config, data: TrainingData) -> dict[str, Any]:
    """Those that parsing needs, if the settings ask for them, by their names in `Model`."""
    start, parts = data.start, dict[str, Any]()
    if not config.tags_itself:
        parts["tagger"] = _tagger(config, data)
    if config.ud_rules:
        parts["rules"] = rules = Rulebook.learn(data.corpus, start.rules if start else None)
        if start and start.rules:
            kept, before = set(rules.names).intersection(start.rules.names), start.rules.names
            log.info(f"UD's rules: the new data keeps {len(kept)} of the model's {len(before)}")
    return parts


def learn_text_parts(config: Config, data: TrainingData) -> dict[str, Any]:
    """The others, for which the network's training need not wait."""
    tokenizer = learn_tokenizer(data) if config.tokenizer else None
    lemmas = learn_lemmas(data, tokenizer) if config.lemmatizer else None
    return {"tokenizer": tokenizer, "lemmas": lemmas}


def learn_lemmas(data: TrainingData, tokenizer: Tokenizer | None) -> LemmaLexicon | None:
    words: Counter[str] = Counter()
    for start in range(0, len(data.text), _PARAGRAPHS_AT_ONCE):
        text = " ".join(data.text[start : start + _PARAGRAPHS_AT_ONCE])
        tokens = tokenizer and tokenizer.tokenize(text, split_sentences=False)
        words.update(tokens.forms(text) if tokens else text.split())
    evidence = LemmaEvidence(words, data.silver, data.related, data.inflections)
    return LemmaLexicon.learn(data.corpus, data.start.lemmas if data.start else None, evidence)


def learn_tokenizer(data: TrainingData) -> Tokenizer:
    if data.start and data.start.tokenizer and not data.is_other_language:
        return better_tokenizer(data.start.tokenizer, data.train, data.dev, data.text)
    log.info(f"training {'a new' if data.start else 'the'} tokeniser")
    return fit_tokenizer(chain(data.train, data.token_examples), data.text)


def _tagger(config: Config, data: TrainingData) -> Tagger | None:
    if data.tagging:
        return data.tagging.tagger
    log.info("training the tagger")
    old, new = data.start.tagger if data.start else None, fit_tagger(data.train, config)
    if old and not data.is_other_language:
        corrected = corrected_tagger(old, data.train)
        if new and better_tagger(corrected, new, data.dev) is new:
            return new
        log.info("the model keeps its tagger, with any corrections")
        return corrected
    return new or old
