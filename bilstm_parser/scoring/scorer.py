"""The one scorer: attachment scores of predicted sentences against gold ones."""

import itertools
import logging
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from bilstm_parser.errors import DataError, quote
from bilstm_parser.treebank.sentence import BLANK, DEPREL, FORM, UPOS, XPOS, Sentence
from bilstm_parser.treebank.trees import read_heads, read_partial_tree, read_tree, word_in_cycle

METRICS = {"uas": "UAS", "las": "LAS (official)", "las_full": "LAS (whole labels)"}
_PUNCTUATION_TAGS = frozenset({"PUNCT", "``", "''", ",", ".", ":"})
_SAME_WORDS = "both files must hold the same sentences and words"
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scores:
    """Counts of what was scored, then percentages."""

    sentences: int
    words: int
    uas: float
    las: float  # official: labels are cut at the first colon
    las_full: float  # whole labels
    upos: float
    exact_match: float  # sentences with every head and whole label right


def is_punctuation(word: Sequence[str]) -> bool:
    return (word[XPOS] if word[UPOS] == BLANK else word[UPOS]) in _PUNCTUATION_TAGS


def universal_label(label: str) -> str:
    return label.partition(":")[0]


def judge_arc(attached: bool, gold_label: str, label: str) -> tuple[bool, bool, bool]:
    """Whether an arc is right by each of METRICS. Any label matches a gold _."""
    whole = gold_label in (label, BLANK)
    universal = whole or universal_label(gold_label) == universal_label(label)
    return attached, attached and universal, attached and whole


def align(
    gold: Iterable[Sentence], predicted: Iterable[Sentence]
) -> Iterator[tuple[Sentence, Sentence]]:
    """Pair the sentences that have words, and fail at the first line whose words differ."""
    for ours, theirs in itertools.zip_longest(filter(len, gold), filter(len, predicted)):
        if ours is None:
            raise theirs.fault(0, f"the gold file ends before this sentence; {_SAME_WORDS}")
        if theirs is None:
            raise ours.fault(0, f"the predicted file ends before this sentence; {_SAME_WORDS}")
        if ours.column(FORM) != theirs.column(FORM):
            _check_same_words(ours, theirs)
        yield ours, theirs


def score(
    pairs: Iterable[tuple[Sentence, Sentence]], punctuation: bool = True, partial: bool = False
) -> Scores:
    """Score (gold, predicted) pairs. Gold tags decide what is punctuation.

    With `partial`, a word without a gold head is left out, and any label matches _.
    """
    read_gold = read_partial_tree if partial else read_tree
    count: Counter[str] = Counter()
    for gold, predicted in pairs:
        their_heads = read_heads(predicted)
        if word_in_cycle(their_heads) is not None and not count["cyclic"]:
            count["cyclic"] = 1
            log.warning(predicted.fault(0, "this sentence is no tree, and later ones may not be"))
        words = heads = labels = whole_labels = tags = 0
        for ours, theirs, our_head, their_head in zip(
            gold.words, predicted.words, read_gold(gold)[1:], their_heads[1:], strict=True
        ):
            if our_head < 0 or (not punctuation and is_punctuation(ours)):
                continue
            words += 1
            tags += ours[UPOS] == theirs[UPOS]
            uas, las, las_full = judge_arc(our_head == their_head, ours[DEPREL], theirs[DEPREL])
            heads, labels, whole_labels = heads + uas, labels + las, whole_labels + las_full
        if words:
            count.update(words=words, uas=heads, las=labels, las_full=whole_labels, upos=tags)
            count.update(sentences=1, exact=int(whole_labels == words))
    if not count["words"]:
        raise DataError("there are no words to score; give a gold file with parsed sentences")
    return Scores(
        sentences=count["sentences"],
        words=count["words"],
        exact_match=100 * count["exact"] / count["sentences"],
        **{name: 100 * count[name] / count["words"] for name in ("uas", "las", "las_full", "upos")},
    )


def _check_same_words(gold: Sentence, predicted: Sentence) -> None:
    def word_at(sentence: Sentence, index: int) -> tuple[str | None, int]:
        if index < len(sentence):
            form = unicodedata.normalize("NFC", sentence.words[index][FORM])
            return form, sentence.line_of(index)
        return None, sentence.first_line + len(sentence.lines)

    def show(form: str | None) -> str:
        return "the end of the sentence" if form is None else quote(form)

    for index in range(max(len(gold), len(predicted))):
        (expected, gold_line), (found, line) = word_at(gold, index), word_at(predicted, index)
        if expected != found:
            raise DataError(
                f"{predicted.source}:{line}: found {show(found)} where "
                f"{gold.source}:{gold_line} has {show(expected)}; {_SAME_WORDS}"
            )
