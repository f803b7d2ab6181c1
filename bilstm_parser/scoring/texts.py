"""Reading two analyses of one text side by side, however each cuts it into tokens and sentences."""

import os
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from bilstm_parser.document.sentence import FORM, Sentence
from bilstm_parser.document.surface import surface_tokens
from bilstm_parser.document.trees import read_acyclic_heads, read_heads
from bilstm_parser.errors import DataError, quote
from bilstm_parser.scoring.alignment import UNALIGNED, Alignment, Stretch
from bilstm_parser.scoring.pairing import NamedSentences, have_same_words
from bilstm_parser.scoring.spans import WordSpan, aligned_nodes

_SPACES = re.compile("[ \xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")  # Unicode's category Zs
_SAME_TEXT = "both files must hold the same text, apart from white space"


class _Token(NamedTuple):
    text: str  # without spaces
    forms: list[str]


class _Side:
    """One of the two files, and the stretch of it that is being gathered."""

    def __init__(self, file: NamedSentences, read_tree: Callable[[Sentence], list[int]]) -> None:
        self.name, self._read_tree = file.name, read_tree
        self.sentences = filter(len, file.sentences)
        self.begin_stretch()

    def begin_stretch(self) -> None:
        self.stretch = Stretch([], [[]], [-1])
        self.spans: list[WordSpan] = []
        self.length = 0  # of its text
        self.unmatched = ""  # the end of that text, which the other side has not reached

    def add(self, sentence: Sentence, tokens: list[_Token]) -> None:
        self.stretch.add(sentence, self._read_tree(sentence))
        sentence_start = self.length
        for text, forms in tokens:
            start, end = self.length, self.length + len(text)
            self.stretch.token_spans.append((start, end))
            for form in forms:
                node = len(self.spans) + 1
                self.spans.append(WordSpan(node, start, end, len(forms) > 1, form.lower()))
            self.length = end
        self.stretch.sentence_spans.append((sentence_start, self.length))
        self.unmatched += _text(tokens)

    def place(self, ahead: int = 0) -> tuple[str, str]:
        """The file and line, and the token, at this character of the unmatched text."""
        offset = self.length - len(self.unmatched) + ahead
        node = next(span.node for span in self.spans if span.end > offset)
        sentence, nodes = next(found for found in self.stretch.nodes() if node in found[1])
        word = self.stretch.words[node]
        token = next(token for token in surface_tokens(sentence) if word in token.words)
        return f"{sentence.source}:{sentence.line_of(node - nodes.start)}", quote(token.form)


def align_texts(gold_file: NamedSentences, predicted_file: NamedSentences) -> Iterator[Alignment]:
    """A stretch ends where both files end a sentence with the same token."""
    gold, predicted = _Side(gold_file, read_acyclic_heads), _Side(predicted_file, read_heads)
    for ours in gold.sentences:
        theirs = next(predicted.sentences, None)
        if theirs is None:
            raise ours.fault(0, f"{predicted.name} ends before this sentence; {_SAME_TEXT}")
        our_tokens, their_tokens = _tokens(ours), _tokens(theirs)
        if _text(our_tokens) != _text(their_tokens) and have_same_words(ours, theirs):
            their_tokens = our_tokens  # it lacks the multiword lines, or composes accents otherwise
        gold.add(ours, our_tokens)
        predicted.add(theirs, their_tokens)
        _read_until_even(gold, predicted)
        if gold.stretch.token_spans[-1] == predicted.stretch.token_spans[-1]:
            yield _end_stretch(gold, predicted)
    if extra := next(predicted.sentences, None):
        raise extra.fault(0, f"{gold.name} ends before this sentence; {_SAME_TEXT}")
    if gold.spans:
        yield _end_stretch(gold, predicted)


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


def _end_stretch(gold: _Side, predicted: _Side) -> Alignment:
    to_gold = [0] + [UNALIGNED] * len(predicted.spans)
    for gold_node, node in aligned_nodes(gold.spans, predicted.spans):
        to_gold[node] = gold_node
    alignment = Alignment(gold.stretch, predicted.stretch, to_gold)
    gold.begin_stretch()
    predicted.begin_stretch()
    return alignment


def _tokens(sentence: Sentence) -> list[_Token]:
    tokens = []
    for token in surface_tokens(sentence):
        text = _SPACES.sub("", token.form)
        is_multiword = len(token.words) > 1
        tokens.append(_Token(text, [w[FORM] for w in token.words] if is_multiword else [text]))
    return tokens


def _text(tokens: list[_Token]) -> str:
    return "".join([token.text for token in tokens])
