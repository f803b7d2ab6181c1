"""Fine-tuning keeps the model's tagger and tunes its tokeniser, unless a new one is better."""

import itertools
import logging
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from bilstm_parser.arrays import NONE, Bools
from bilstm_parser.document.sentence import FORM, UPOS, Sentence
from bilstm_parser.tagging.tagger import Tagger
from bilstm_parser.tokenizer.clusters import form_spans
from bilstm_parser.tokenizer.fitting import fit_tokenizer
from bilstm_parser.tokenizer.lexicon import Lexicon
from bilstm_parser.tokenizer.sample import GoldSentence, sample_sentences, without_word_lists
from bilstm_parser.tokenizer.tokenizer import Tokenizer
from bilstm_parser.tokenizer.variants import shows_spacing

_LEAST_KNOWN_SHARE = 0.4  # of the words of a text, for a tokeniser of its language
_LEAST_CUTS = 2
log = logging.getLogger(__name__)


def better_tagger(old: Tagger, new: Tagger, dev: Sequence[Sentence]) -> Tagger:
    if not _clearly_better(_tags_right(new, dev), _tags_right(old, dev)):
        return old
    log.info("a new tagger tags the dev set clearly better, so it replaces the model's")
    return new


def better_tokenizer(
    old: Tokenizer, train: Sequence[Sentence], dev: Sequence[Sentence], text: Iterable[str] = ()
) -> Tokenizer:
    sample, tests = without_word_lists(sample_sentences(train))[0], sample_sentences(dev)
    paragraphs = list(text)
    tuned = fit_tokenizer(train, paragraphs, before=_without_cut_words(old, sample))
    new = fit_tokenizer(train, paragraphs)
    tuned_right, new_right = _sentences_right(tuned, tests), _sentences_right(new, tests)
    if _known_share(old, sample) >= _LEAST_KNOWN_SHARE:
        # Where every token is followed by a space, one that only cuts at spaces could win.
        is_replaced = shows_spacing(tests) and _clearly_better(new_right, tuned_right)
    else:  # probably another language, of which there is nothing to keep
        is_replaced = bool(new_right.sum() > tuned_right.sum())
    if is_replaced:
        log.info("a new tokeniser fits the dev set better, so it replaces the model's")
        return new
    log.info("the model's tokeniser has learned from the training set, and keeps the rest")
    return tuned


def _without_cut_words(old: Tokenizer, sentences: Sequence[GoldSentence]) -> Tokenizer:
    """It forgets the words that the new data always cuts up, or it would go on joining them."""
    text = "".join(t.form + " " * t.space_after for tokens, _ in sentences for t in tokens)
    tokens = [token for own, _ in sentences for token in own]
    starts = np.cumsum([0, *(len(token.form) + token.space_after for token in tokens)])
    found = old.tokenize(text, split_sentences=False)
    is_cut = np.searchsorted(starts, found.ends) > np.searchsorted(starts, found.starts, "right")
    cuts = Counter(form.lower() for form in itertools.compress(found.forms(text), is_cut))
    whole = {token.form.lower() for token in tokens}
    forms = [form for form, count in cuts.items() if count >= _LEAST_CUTS and form not in whole]
    if not forms:
        return old
    clusters, spans = form_spans(forms)
    entries = np.arange(len(old.lexicon.hashes))
    kept = np.setdiff1d(entries, old.lexicon.find(clusters.hashes(*spans)))
    return replace(old, lexicon=Lexicon.of(old.lexicon.hashes[kept], old.lexicon.facts[:, kept]))


def _known_share(tokenizer: Tokenizer, sentences: Sequence[GoldSentence]) -> float:
    words = [token.form for tokens, _ in sentences for token in tokens if token.form.isalpha()]
    clusters, spans = form_spans(words)
    return np.count_nonzero(tokenizer.lexicon.find(clusters.hashes(*spans)) != NONE) / max(
        len(words), 1
    )


def _clearly_better(new: Bools, old: Bools) -> bool:
    """A sign test, at two standard errors: a lead of a few on a small dev set may be chance."""
    wins, losses = int((new & ~old).sum()), int((old & ~new).sum())
    return wins > losses and wins - losses >= 2 * math.sqrt(wins + losses)


def _tags_right(tagger: Tagger, dev: Sequence[Sentence]) -> Bools:
    """For each word."""
    found = itertools.chain(*tagger.tag([sentence.column(FORM) for sentence in dev]))
    gold = (tag for sentence in dev for tag in sentence.column(UPOS))
    return np.array([ours == theirs for ours, theirs in zip(found, gold, strict=True)])


def _sentences_right(tokenizer: Tokenizer, dev: Sequence[GoldSentence]) -> Bools:
    """For each sentence: whether it is found in running text, with all its words."""
    texts = ["".join(t.form + " " * t.space_after for t in tokens) for tokens, _ in dev]
    text, starts = "".join(texts), np.cumsum([0, *map(len, texts)])[:-1]
    tokens = tokenizer.tokenize(text, starts[[sentence.starts_paragraph for sentence in dev]])
    words = [tokens.multiword.get(n, (form,)) for n, form in enumerate(tokens.forms(text))]
    found = {
        tokens.starts[first]: list(itertools.chain(*words[first:end]))
        for first, end in itertools.pairwise([0, *tokens.sentence_ends])
    }
    wanted = [[word for t in gold for word in t.words or (t.form,)] for gold, _ in dev]
    return np.array([found.get(n) == own for n, own in zip(starts, wanted, strict=True)], bool)
