"""The metrics of the CoNLL 2018 shared task (Zeman et al. 2018), each an F1."""

from collections import Counter
from functools import lru_cache

import numpy as np

from bilstm_parser.arrays import Bools
from bilstm_parser.document.sentence import DEPREL, FEATS, LEMMA, UPOS, XPOS
from bilstm_parser.scoring.alignment import Alignment
from bilstm_parser.scoring.scorer import judge_arcs, universal_label

_OF_WORDS = ("words", "upos", "xpos", "ufeats", "alltags", "lemmas", "uas", "las")
_OF_CONTENT_WORDS = ("clas", "mlas", "blex")
_CONTENT_LABELS = frozenset({
    "acl", "advcl", "advmod", "amod", "appos", "ccomp", "compound", "conj", "csubj", "dep",
    "discourse", "dislocated", "expl", "fixed", "flat", "goeswith", "iobj", "list", "nmod", "nsubj",
    "nummod", "obj", "obl", "orphan", "parataxis", "reparandum", "root", "vocative", "xcomp",
})  # fmt: skip
_FUNCTION_LABELS = frozenset({"aux", "case", "cc", "clf", "cop", "det", "mark"})
UNIVERSAL_FEATURES = frozenset({
    "Abbr", "Animacy", "Aspect", "Case", "Definite", "Degree", "Evident", "Foreign", "Gender",
    "Mood", "NumType", "Number", "Person", "Polarity", "Polite", "Poss", "PronType", "Reflex",
    "Tense", "VerbForm", "Voice",
})  # fmt: skip


class SharedTaskCounts:
    def __init__(self) -> None:
        self._right: Counter[str] = Counter()
        self._both_sides: Counter[str] = Counter()  # how many there are, gold plus predicted

    def add(self, alignment: Alignment) -> None:
        sides = alignment.gold, alignment.predicted
        content = [side.flags(DEPREL, _is_content) for side in sides]
        self._both_sides.update(alignment.all_spans)
        self._both_sides.update(dict.fromkeys(_OF_WORDS, sum(map(len, content))))
        self._both_sides.update(dict.fromkeys(_OF_CONTENT_WORDS, int(sum(map(np.sum, content)))))
        uas, las, _ = judge_arcs(alignment)
        upos, xpos = alignment.agrees(UPOS), alignment.agrees(XPOS)
        features = alignment.agrees(FEATS, _universal_features)
        lemma = alignment.agrees(LEMMA) | alignment.lacks(LEMMA)
        clas = las & content[0][alignment.pairs[0]]
        verdicts = {
            "upos": upos,
            "xpos": xpos,
            "ufeats": features,
            "alltags": upos & xpos & features,
            "lemmas": lemma,
            "uas": uas,
            "las": las,
            "clas": clas,
            "mlas": clas & upos & features & _same_function_words(alignment, upos & features),
            "blex": clas & lemma,
        }
        self._right.update(alignment.same_spans, words=len(uas))
        self._right.update({name: int(right.sum()) for name, right in verdicts.items()})

    def f1(self) -> dict[str, float]:
        names = ("tokens", "sentences", *_OF_WORDS, *_OF_CONTENT_WORDS)
        return {name: 200 * self._right[name] / max(self._both_sides[name], 1) for name in names}


def _is_content(label: str) -> bool:
    return universal_label(label) in _CONTENT_LABELS


def _is_function(label: str) -> bool:
    return universal_label(label) in _FUNCTION_LABELS


def _same_function_words(alignment: Alignment, same_morphology: Bools) -> Bools:
    """For each pair: whether all such dependents of its two words are aligned, and alike."""
    gold, predicted, (ours, theirs) = alignment.gold, alignment.predicted, alignment.pairs
    in_gold, in_predicted = (side.flags(DEPREL, _is_function) for side in (gold, predicted))
    alike = in_gold[ours] & alignment.is_attached & same_morphology
    alike &= alignment.agrees(DEPREL, universal_label)
    shared, in_ours, in_theirs = (
        np.bincount(side.heads[dependents], minlength=len(side.heads) + 1)[words + 1]
        for side, dependents, words in (
            (gold, ours[alike], ours),
            (gold, in_gold, ours),
            (predicted, in_predicted, theirs),
        )
    )
    same: Bools = (shared == in_ours) & (shared == in_theirs)
    return same


@lru_cache(maxsize=4096)
def _universal_features(feats: str) -> tuple[str, ...]:
    items = feats.split("|")
    return tuple(sorted(item for item in items if item.partition("=")[0] in UNIVERSAL_FEATURES))
