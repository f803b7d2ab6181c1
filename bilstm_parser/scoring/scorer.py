"""The one scorer: attachment scores of predicted sentences against gold ones."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from bilstm_parser.arrays import NONE, Bools, where
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import BLANK, DEPREL, UPOS, XPOS, Sentence
from bilstm_parser.errors import DataError
from bilstm_parser.scoring.alignment import SENTENCES_AT_ONCE, UNALIGNED, Alignment

METRICS = {"uas": "UAS", "las": "LAS (official)", "las_full": "LAS (whole labels)"}
_PUNCTUATION_TAGS = frozenset({"PUNCT", "``", "''", ",", ".", ":"})


@dataclass(frozen=True)
class AttachmentScores:
    """Counts of what was scored in the gold data, then percentages."""

    sentences: int
    words: int
    uas: float
    las: float  # official: labels are cut at the first colon
    las_full: float  # whole labels
    upos: float | None  # None if the gold data has no UPOS
    exact_match: float  # sentences with every head and whole label right


def is_punctuation(word: Sequence[str]) -> bool:
    return _is_punctuation_tag(word[XPOS] if word[UPOS] == BLANK else word[UPOS])


def punctuation_in(document: Document) -> Bools:
    """For each word."""
    xpos, upos = (document.read(column).numbers(_is_punctuation_tag) for column in (XPOS, UPOS))
    return np.where(document.holds(UPOS, BLANK), xpos, upos) > 0


def _is_punctuation_tag(tag: str) -> bool:
    return tag.upper() in _PUNCTUATION_TAGS


def universal_label(label: str) -> str:
    return label.partition(":")[0]


def judge_arc(attached: bool, gold_label: str, label: str) -> tuple[bool, bool, bool]:
    """Whether an arc is right by each of METRICS. Any label matches a gold _."""
    whole = gold_label in (label, BLANK)
    universal = whole or universal_label(gold_label) == universal_label(label)
    return attached, attached and universal, attached and whole


def judge_arcs(alignment: Alignment) -> tuple[Bools, Bools, Bools]:
    """The same for each pair of aligned words."""
    ours, theirs = alignment.pairs
    gold, predicted = (own.document.read(DEPREL) for own in (alignment.gold, alignment.predicted))
    keys = gold.places[ours] * len(predicted.values) + predicted.places[theirs]
    kinds, places = np.unique(2 * keys + alignment.is_attached, return_inverse=True)
    verdicts = [
        judge_arc(bool(kind % 2), gold.values[first], predicted.values[second])
        for kind in kinds.tolist()
        for first, second in [divmod(kind // 2, len(predicted.values))]
    ]
    uas, las, las_full = np.array(verdicts, bool).reshape(-1, len(METRICS))[places].T
    return uas, las, las_full


def unlabelled(gold: Sentence, index: int) -> DataError:
    remedy = "give every gold arc a label"
    if is_punctuation(gold.words[index]):
        remedy += ", or pass --no-punct"
    return gold.fault(index, f"DEPREL is _; {remedy}")


def score(
    pairs: Iterable[tuple[Sentence, Sentence]], punctuation: bool = True, partial: bool = False
) -> AttachmentScores:
    """Score (gold, predicted) pairs that have the same words."""
    counts = AttachmentCounts(punctuation, partial)
    remaining = iter(pairs)
    while window := list(itertools.islice(remaining, SENTENCES_AT_ONCE)):
        gold, predicted = map(Document.of, zip(*window, strict=True))
        counts.add(Alignment.of_same_words(gold, predicted, partial))
    return counts.scores()


@dataclass
class AttachmentCounts:
    """Gold tags decide what is punctuation. With `partial`, only what the gold data has counts."""

    punctuation: bool = True
    partial: bool = False
    _counts: Counter[str] = field(default_factory=Counter)

    def add(self, alignment: Alignment) -> None:
        gold, (ours, _) = alignment.gold.document, alignment.pairs
        is_counted = (alignment.gold.heads != NONE) & self._is_scored(gold)
        if not self.partial:
            for word in where(is_counted & gold.holds(DEPREL, BLANK))[:1]:
                (sentence,) = gold.select(where(gold.first_words <= word)[-1:]).sentences()
                raise unlabelled(sentence, int(gold.word_ids[word]) - 1)
        right = dict(zip(METRICS, judge_arcs(alignment), strict=True))
        right["upos"] = alignment.agrees(UPOS)
        is_wrong, is_judged = is_counted.copy(), is_counted[ours]
        is_wrong[ours[right["las_full"]]] = False
        has_counted = gold.any_word(is_counted)
        is_extra = alignment.to_gold[1:] == UNALIGNED
        is_extra &= self._is_scored(alignment.predicted.document)
        found = {name: own & is_judged for name, own in right.items()} | {
            "sentences": has_counted,
            "exact": has_counted & ~gold.any_word(is_wrong),
            "words": is_counted,
            "tagged": is_counted & ~gold.holds(UPOS, BLANK),
            "predicted": np.append(is_judged, is_extra),
        }
        self._counts.update({name: int(own.sum()) for name, own in found.items()})

    def scores(self) -> AttachmentScores:
        counts = self._counts
        if not counts["words"]:
            raise DataError("there are no words to score; give a gold file with parsed sentences")
        # F1, which is plain accuracy where both sides have the same words.
        total = counts["words"] + counts["predicted"]
        f1 = {name: 200 * counts[name] / total for name in (*METRICS, "upos")}
        return AttachmentScores(
            sentences=counts["sentences"],
            words=counts["words"],
            uas=f1["uas"],
            las=f1["las"],
            las_full=f1["las_full"],
            upos=f1["upos"] if counts["tagged"] else None,
            exact_match=100 * counts["exact"] / counts["sentences"],
        )

    def _is_scored(self, document: Document) -> Bools:
        return np.ones(document.size, bool) if self.punctuation else ~punctuation_in(document)
