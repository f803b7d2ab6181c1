"""The part of a treebank that a tokeniser is fitted on."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from sys import intern
from typing import NamedTuple

from bilstm_parser.document.sentence import BLANK, FEATS, FORM, MISC, UPOS, XPOS, Sentence
from bilstm_parser.document.surface import starts_paragraph, surface_tokens

MOST_TOKENS = 400_000
_RUN_TOKENS = 1_000  # sentences are kept in runs, since their order is what a splitter learns
_LEAST_LIST = 20  # words in a row
_MOST_LONE_WORD_SHARE = 0.15  # of the sentences; in text from the web it is 0.04


class GoldToken(NamedTuple):
    form: str
    space_after: bool
    words: tuple[str, ...]  # empty unless it is a multiword token
    tag: str
    fine_tag: str
    is_misspelled: bool = False


class GoldSentence(NamedTuple):
    tokens: list[GoldToken]
    starts_paragraph: bool


def sample_sentences(sentences: Iterable[Sentence]) -> list[GoldSentence]:
    """All of them or, past MOST_TOKENS, every second run of them, or every fourth, and so on."""
    runs: list[list[GoldSentence]] = []
    run = run_size = 0
    stride = 1
    for sentence in sentences:
        if run_size >= _RUN_TOKENS:
            run, run_size = run + 1, 0
            if len(runs) * _RUN_TOKENS >= MOST_TOKENS and run % stride == 0:
                runs, stride = runs[::2], stride * 2
        if run % stride == 0 and (tokens := _gold_tokens(sentence)):
            if len(runs) <= run // stride:
                runs.append([])
            after_gap = stride > 1 and not run_size
            runs[-1].append(GoldSentence(tokens, after_gap or starts_paragraph(sentence)))
        run_size += len(sentence)
    return [sentence for kept in runs for sentence in kept]


def without_word_lists(
    sentences: Sequence[GoldSentence],
) -> tuple[list[GoldSentence], list[GoldSentence]]:
    """The true sentences, and the lone words that come in long runs or are implausibly many."""
    lone_words = sum(len(tokens) == 1 for tokens, _ in sentences)
    too_many = lone_words > max(_MOST_LONE_WORD_SHARE * len(sentences), _LEAST_LIST)
    kept: list[GoldSentence] = []
    listed: list[GoldSentence] = []
    for is_lone, group in groupby(sentences, lambda sentence: len(sentence.tokens) == 1):
        run = list(group)
        if is_lone and (too_many or len(run) >= _LEAST_LIST):
            listed += [GoldSentence(tokens, starts_paragraph=True) for tokens, _ in run]
        else:
            kept += run
    return kept, listed


def without_misleading_typos(sentences: Sequence[GoldSentence]) -> list[GoldSentence]:
    """A misspelled `it's` is no reason to expand `its`, which is also a word."""
    tokens = [token for sentence in sentences for token in sentence.tokens]
    words = [token for token in tokens if not token.words and not token.is_misspelled]
    typos = Counter(token.form.lower() for token in tokens if token.is_misspelled)
    uses = Counter(word.form.lower() for word in words)
    # A few uses may be typos that nobody marked.
    right = {word.form.lower(): word for word in words}
    right = {form: word for form, word in right.items() if 4 * uses[form] > typos[form]}

    def as_written(token: GoldToken) -> GoldToken:
        if token.words and token.is_misspelled and (word := right.get(token.form.lower())):
            return word._replace(form=token.form, space_after=token.space_after)
        return token

    return [GoldSentence(list(map(as_written, tokens)), first) for tokens, first in sentences]


def _gold_tokens(sentence: Sentence) -> list[GoldToken]:
    tokens = []
    for form, space_after, words in surface_tokens(sentence):
        forms = tuple(word[FORM] for word in words) if len(words) > 1 else ()
        tag = "+".join([word[UPOS] for word in words])
        fine_tag = tag + words[-1][FEATS if words[-1][XPOS] == BLANK else XPOS]
        typo = any("Typo=Yes" in word[FEATS] or "CorrectForm=" in word[MISC] for word in words)
        if form := form.strip():
            tokens.append(GoldToken(form, space_after, forms, intern(tag), intern(fine_tag), typo))
    return _spaced_as_text(tokens, sentence.comment("text") or "")


def _spaced_as_text(tokens: list[GoldToken], text: str) -> list[GoldToken]:
    """Without `SpaceAfter`, the `# text` still shows the spaces, if it spells the same tokens."""
    if not all(token.space_after for token in tokens):
        return tokens
    spaced = []
    for token in tokens:
        if not text.startswith(token.form):
            return tokens
        rest = text[len(token.form) :]
        spaced.append(token._replace(space_after=not rest or rest[0].isspace()))
        text = rest.lstrip()
    return spaced
