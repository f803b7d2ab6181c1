"""Starting from a model of another language, which lends its network but not its conventions."""

from dataclasses import replace

import numpy as np

from bilstm_parser.config import Config, resolve
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import BLANK, FORM, column_named
from bilstm_parser.stored.model import Model

_TELLING_WORDS = 100  # fewer may just be a few sentences full of jargon


def is_other_language(start: Model, corpus: Corpus) -> bool:
    sentences = corpus.select(np.flatnonzero(corpus.lengths > 1))  # a word list is all new words
    if sentences.size < _TELLING_WORDS:
        return False
    known = start.vocabulary.known_words(sentences.counts(FORM), start.config)
    return start.vocabulary.is_foreign(known, sentences.size)


def other_tag_sets(start: Model, corpus: Corpus) -> list[str]:
    """The columns in which most of the data's values are new to the model."""
    found = []
    for name, classes in start.vocabulary.auxiliary.items():
        counts = corpus.counts(column_named(name))
        del counts[BLANK]
        known = sum(counts[value] for value in classes)
        if classes and counts.total() >= _TELLING_WORDS and 2 * known < counts.total():
            found.append(name)
    return found


def at_full_rate(config: Config) -> Config:
    """Fine-tuning learns slowly so as to forget less, but here there is much to forget."""
    preset = resolve(config.arch)
    if config.optimizer != preset.optimizer:
        return config
    return replace(config, learning_rate=preset.learning_rate, weight_decay=preset.weight_decay)
