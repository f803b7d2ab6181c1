"""The one scorer: attachment scores of predicted sentences against gold ones."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from bilstm_parser.document.sentence import BLANK, DEPREL, UPOS, XPOS, Sentence
from bilstm_parser.errors import DataError
from bilstm_parser.scoring.alignment import UNALIGNED, Alignment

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
    return (word[XPOS] if word[UPOS] == BLANK else word[UPOS]).upper() in _PUNCTUATION_TAGS


def universal_label(label: str) -> str:
    return label.partition(":")[0]


def judge_arc(attached: bool, gold_label: str, label: str) -> tuple[bool, bool, bool]:
    """Whether an arc is right by each of METRICS. Any label matches a gold _."""
    whole = gold_label in (label, BLANK)
    universal = whole or universal_label(gold_label) == universal_label(label)
    return attached, attached and universal, attached and whole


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
    for gold, predicted in pairs:
        counts.add(Alignment.of_same_words(gold, predicted, partial))
    return counts.scores()


@dataclass
class AttachmentCounts:
    """Gold tags decide what is punctuation. With `partial`, only what the gold data has counts."""

    punctuation: bool = True
    partial: bool = False
    _counts: Counter[str] = field(default_factory=Counter)

    def add(self, alignment: Alignment) -> None:
        gold, predicted, counts = alignment.gold, alignment.predicted, self._counts
        partners = dict(alignment.pairs())
        for sentence, nodes in gold.nodes():
            counted = [n for n in nodes if gold.heads[n] >= 0 and self._is_scored(gold.words[n])]
            wholly_right = 0
            for node in counted:
                ours = gold.words[node]
                if ours[DEPREL] == BLANK and not self.partial:
                    raise unlabelled(sentence, node - nodes.start)
                counts["tagged"] += ours[UPOS] != BLANK
                if node not in partners:
                    continue
                theirs = predicted.words[partners[node]]
                attached = alignment.is_attached(node, partners[node])
                uas, las, las_full = judge_arc(attached, ours[DEPREL], theirs[DEPREL])
                counts["predicted"] += 1
                counts["upos"] += ours[UPOS] == theirs[UPOS]
                counts["uas"] += uas
                counts["las"] += las
                wholly_right += las_full
            if counted:
                counts.update(sentences=1, words=len(counted), las_full=wholly_right)
                counts["exact"] += wholly_right == len(counted)
        for word, partner in zip(predicted.words, alignment.to_gold, strict=True):
            if partner == UNALIGNED and self._is_scored(word):
                counts["predicted"] += 1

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

    def _is_scored(self, word: Sequence[str]) -> bool:
        return self.punctuation or not is_punctuation(word)
