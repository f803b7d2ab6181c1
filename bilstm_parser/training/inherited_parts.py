"""Fine-tuning keeps the model's tagger and tokeniser, unless a new one is clearly better on dev."""

import itertools
import logging
import math
from collections.abc import Sequence

import numpy as np

from bilstm_parser.arrays import Bools
from bilstm_parser.document.sentence import FORM, UPOS, Sentence
from bilstm_parser.tagging.tagger import Tagger
from bilstm_parser.tokenizer.fitting import fit_tokenizer
from bilstm_parser.tokenizer.sample import GoldSentence, sample_sentences
from bilstm_parser.tokenizer.tokenizer import Tokenizer
from bilstm_parser.tokenizer.variants import shows_spacing

log = logging.getLogger(__name__)


def better_tagger(old: Tagger, new: Tagger, dev: Sequence[Sentence]) -> Tagger:
    if not _clearly_better(_tags_right(new, dev), _tags_right(old, dev)):
        return old
    log.info("a new tagger tags the dev set clearly better, so it replaces the model's")
    return new


def better_tokenizer(
    old: Tokenizer, train: Sequence[Sentence], dev: Sequence[Sentence]
) -> Tokenizer:
    tests = sample_sentences(dev)
    # Where every token is followed by a space, one that only cuts at spaces would win.
    if not (shows_spacing(tests) and shows_spacing(sample_sentences(train))):
        return old
    new = fit_tokenizer(train)
    if not _clearly_better(_words_right(new, tests), _words_right(old, tests)):
        return old
    log.info("a new tokeniser finds the dev words clearly better, so it replaces the model's")
    return new


def _clearly_better(new: Bools, old: Bools) -> bool:
    """A sign test, at two standard errors: a lead of a few on a small dev set may be chance."""
    wins, losses = int((new & ~old).sum()), int((old & ~new).sum())
    return wins > losses and wins - losses >= 2 * math.sqrt(wins + losses)


def _tags_right(tagger: Tagger, dev: Sequence[Sentence]) -> Bools:
    """For each word."""
    found = itertools.chain(*tagger.tag([sentence.column(FORM) for sentence in dev]))
    gold = (tag for sentence in dev for tag in sentence.column(UPOS))
    return np.array([ours == theirs for ours, theirs in zip(found, gold, strict=True)])


def _words_right(tokenizer: Tokenizer, dev: Sequence[GoldSentence]) -> Bools:
    """For each sentence."""
    right = []
    for gold, _ in dev:
        text = "".join(f"{token.form} " if token.space_after else token.form for token in gold)
        tokens = tokenizer.tokenize(text, split_sentences=False)
        found = [tokens.multiword.get(n, (form,)) for n, form in enumerate(tokens.forms(text))]
        wanted = [token.words or (token.form,) for token in gold]
        right.append(list(itertools.chain(*found)) == list(itertools.chain(*wanted)))
    return np.array(right)
