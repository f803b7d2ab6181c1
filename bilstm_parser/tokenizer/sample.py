"""The part of a treebank that a tokeniser is fitted on."""

from collections.abc import Iterable
from sys import intern
from typing import NamedTuple

from bilstm_parser.document.sentence import BLANK, FEATS, FORM, UPOS, XPOS, Sentence
from bilstm_parser.document.surface import starts_paragraph, surface_tokens

MOST_TOKENS = 400_000
_RUN_TOKENS = 1_000  # sentences are kept in runs, since their order is what a splitter learns


class GoldToken(NamedTuple):
    form: str
    space_after: bool
    words: tuple[str, ...]  # empty unless it is a multiword token
    tag: str
    fine_tag: str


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


def _gold_tokens(sentence: Sentence) -> list[GoldToken]:
    tokens = []
    for form, space_after, words in surface_tokens(sentence):
        forms = tuple(word[FORM] for word in words) if len(words) > 1 else ()
        tag = "+".join([word[UPOS] for word in words])
        fine_tag = tag + words[-1][FEATS if words[-1][XPOS] == BLANK else XPOS]
        if form := form.strip():
            tokens.append(GoldToken(form, space_after, forms, intern(tag), intern(fine_tag)))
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
