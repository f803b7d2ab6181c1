"""Reading two analyses of one text side by side, however each cuts it into tokens and sentences."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import FORM, Sentence
from bilstm_parser.document.surface import surface_tokens
from bilstm_parser.errors import DataError, quote
from bilstm_parser.scoring.alignment import SENTENCES_AT_ONCE, UNALIGNED, Alignment, Stretch
from bilstm_parser.scoring.pairing import NamedSentences, have_same_words
from bilstm_parser.scoring.spans import WordSpan, aligned_nodes

_SPACES = re.compile("[ \xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")  # Unicode's category Zs
_SAME_TEXT = "both files must hold the same text, apart from white space"


_Span = tuple[int, int]  # characters of a stretch's text without its spaces


class _Tokens(NamedTuple):
    """Of a sentence."""

    texts: list[str]  # without spaces
    multiword: dict[int, list[str]]  # the forms of those that have several words


class _Side:
    """One of the two files, and the stretch of it that is being gathered."""

    def __init__(self, file: NamedSentences) -> None:
        self.name, self.sentences = file.name, filter(len, file.sentences)
        self.begin_stretch()

    def begin_stretch(self) -> None:
        self.stretch: list[Sentence] = []
        self.tokens: list[_Tokens] = []
        self.length = 0  # of its text
        self.unmatched = ""  # the end of that text, which the other side has not reached

    def add(self, sentence: Sentence, tokens: _Tokens) -> None:
        text = "".join(tokens.texts)
        self.stretch.append(sentence)
        self.tokens.append(tokens)
        self.length += len(text)
        self.unmatched += text

    def token_spans(self) -> list[_Span]:
        sizes = (len(text) for tokens in self.tokens for text in tokens.texts)
        return list(pairwise(accumulate(sizes, initial=0)))

    def sentence_spans(self) -> list[_Span]:
        sizes = (sum(map(len, tokens.texts)) for tokens in self.tokens)
        return list(pairwise(accumulate(sizes, initial=0)))

    def word_spans(self) -> list[WordSpan]:
        found, spans = list[WordSpan](), iter(self.token_spans())
        for texts, multiword in self.tokens:
            for token, (text, span) in enumerate(zip(texts, spans, strict=False)):
                for form in multiword.get(token, [text]):
                    found.append(WordSpan(len(found) + 1, *span, token in multiword, form.lower()))
        return found

    def place(self, ahead: int = 0) -> tuple[str, str]:
        """The file and line, and the token, at this character of the unmatched text."""
        offset = self.length - len(self.unmatched) + ahead
        node = next(span.node for span in self.word_spans() if span.end > offset)
        sentence, index = [(own, n) for own in self.stretch for n in range(len(own))][node - 1]
        token = next(own for own in surface_tokens(sentence) if sentence.words[index] in own.words)
        return f"{sentence.source}:{sentence.line_of(index)}", quote(token.form)


class _Stretches:
    """Those that have ended, until they are enough to be scored together."""

    def __init__(self) -> None:
        self.gold, self.predicted = list[Sentence](), list[Sentence]()
        self._to_gold, self._gold_words = [0], 0
        self._same_spans, self._all_spans = Counter[str](), Counter[str]()

    def take(self, gold: _Side, predicted: _Side) -> None:
        before, words = self._gold_words, sum(map(len, predicted.stretch))
        if gold.tokens == predicted.tokens:  # as nearly always: there is nothing to align
            to_gold = list(range(before + 1, before + words + 1))
            tokens = sum(len(own.texts) for own in gold.tokens)
            self._count("tokens", tokens, 2 * tokens)
            self._count("sentences", len(gold.tokens), 2 * len(gold.tokens))
        else:
            to_gold = [UNALIGNED] * words
            for gold_node, node in aligned_nodes(gold.word_spans(), predicted.word_spans()):
                to_gold[node - 1] = before + gold_node
            for name, spans in ("tokens", _Side.token_spans), ("sentences", _Side.sentence_spans):
                ours, theirs = Counter(spans(gold)), Counter(spans(predicted))
                self._count(name, (ours & theirs).total(), ours.total() + theirs.total())
        self._to_gold += to_gold
        self._gold_words += sum(map(len, gold.stretch))
        self.gold += gold.stretch
        self.predicted += predicted.stretch
        gold.begin_stretch()
        predicted.begin_stretch()

    def alignment(self) -> Alignment:
        gold = Stretch.of(Document.of(self.gold), acyclic=True)
        predicted = Stretch.of(Document.of(self.predicted), acyclic=False)
        to_gold = np.array(self._to_gold, np.int64)
        return Alignment(gold, predicted, to_gold, self._same_spans, self._all_spans)

    def _count(self, name: str, same: int, both_sides: int) -> None:
        self._same_spans[name] += same
        self._all_spans[name] += both_sides


def align_texts(gold_file: NamedSentences, predicted_file: NamedSentences) -> Iterator[Alignment]:
    """A stretch ends where both files end a sentence with the same token."""
    gold, predicted, ended = _Side(gold_file), _Side(predicted_file), _Stretches()
    for ours in gold.sentences:
        theirs = next(predicted.sentences, None)
        if theirs is None:
            raise ours.fault(0, f"{predicted.name} ends before this sentence; {_SAME_TEXT}")
        our_tokens, their_tokens = _tokens(ours), _tokens(theirs)
        same_text = "".join(our_tokens.texts) == "".join(their_tokens.texts)
        if not same_text and have_same_words(ours, theirs):
            their_tokens = our_tokens  # it lacks the multiword lines, or composes accents otherwise
        gold.add(ours, our_tokens)
        predicted.add(theirs, their_tokens)
        _read_until_even(gold, predicted)
        if gold.tokens[-1].texts[-1] == predicted.tokens[-1].texts[-1]:
            ended.take(gold, predicted)
        if len(ended.gold) >= SENTENCES_AT_ONCE:
            yield ended.alignment()
            ended = _Stretches()
    if extra := next(predicted.sentences, None):
        raise extra.fault(0, f"{gold.name} ends before this sentence; {_SAME_TEXT}")
    ended.take(gold, predicted)
    if ended.gold:
        yield ended.alignment()


def _read_until_even(gold: _Side, predicted: _Side) -> None:
    while True:
        _match(gold, predicted)
        ahead, behind = (gold, predicted) if gold.unmatched else (predicted, gold)
        if not ahead.unmatched:
            return
        sentence = next(behind.sentences, None)
        if sentence is None:
            place, token = ahead.place()
            raise DataError(f"{place}: {behind.name} ends before {token} does; {_SAME_TEXT}")
        behind.add(sentence, _tokens(sentence))


def _match(gold: _Side, predicted: _Side) -> None:
    size = min(len(gold.unmatched), len(predicted.unmatched))
    if gold.unmatched[:size] != predicted.unmatched[:size]:
        same = os.path.commonprefix([gold.unmatched, predicted.unmatched])  # noqa: RUF071 (text)
        (gold_place, expected), (place, found) = gold.place(len(same)), predicted.place(len(same))
        raise DataError(f"{place}: found {found} where {gold_place} has {expected}; {_SAME_TEXT}")
    gold.unmatched, predicted.unmatched = gold.unmatched[size:], predicted.unmatched[size:]


def _tokens(sentence: Sentence) -> _Tokens:
    forms, multiword = sentence.column(FORM), {}
    if sentence.has_other_rows:
        tokens = surface_tokens(sentence)
        forms = [token.form for token in tokens]
        several = ((number, own.words) for number, own in enumerate(tokens) if len(own.words) > 1)
        multiword = {number: [word[FORM] for word in words] for number, words in several}
    if _SPACES.search("".join(forms)):
        forms = [_SPACES.sub("", form) for form in forms]
    return _Tokens(forms, multiword)
