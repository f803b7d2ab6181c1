"""The metrics of the CoNLL 2018 shared task (Zeman et al. 2018), each an F1."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from bilstm_parser.document.sentence import BLANK, DEPREL, FEATS, LEMMA, UPOS, XPOS
from bilstm_parser.scoring.alignment import Alignment, Span, Stretch, Word
from bilstm_parser.scoring.scorer import judge_arc, universal_label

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

_Morphology = tuple[str, list[str]]  # UPOS and universal features
_FunctionWords = defaultdict[int, list[tuple[int, str, _Morphology]]]  # by their head


class SharedTaskCounts:
    def __init__(self) -> None:
        self._right: Counter[str] = Counter()
        self._both_sides: Counter[str] = Counter()  # how many there are, gold plus predicted

    def add(self, alignment: Alignment) -> None:
        gold, predicted = alignment.gold, alignment.predicted
        self._add_spans("tokens", gold.token_spans, predicted.token_spans)
        self._add_spans("sentences", gold.sentence_spans, predicted.sentence_spans)
        words = gold.words[1:] + predicted.words[1:]
        self._both_sides.update(dict.fromkeys(_OF_WORDS, len(words)))
        self._both_sides.update(dict.fromkeys(_OF_CONTENT_WORDS, sum(map(_is_content, words))))
        ours = _function_words(gold, range(len(gold.words)))
        theirs = _function_words(predicted, alignment.to_gold)
        verdicts = [
            _judge(
                gold.words[gold_node],
                predicted.words[node],
                attached=alignment.is_attached(gold_node, node),
                same_function_words=ours[gold_node] == theirs[node],
            )
            for gold_node, node in alignment.pairs()
        ]
        self._right.update(name for verdict in verdicts for name in verdict if verdict[name])

    def f1(self) -> dict[str, float]:
        names = ("tokens", "sentences", *_OF_WORDS, *_OF_CONTENT_WORDS)
        return {name: 200 * self._right[name] / max(self._both_sides[name], 1) for name in names}

    def _add_spans(self, name: str, gold: Sequence[Span], predicted: Sequence[Span]) -> None:
        self._right[name] += (Counter(gold) & Counter(predicted)).total()
        self._both_sides[name] += len(gold) + len(predicted)


def _judge(gold: Word, word: Word, attached: bool, same_function_words: bool) -> dict[str, bool]:
    uas, las, _ = judge_arc(attached, gold[DEPREL], word[DEPREL])
    upos, xpos = gold[UPOS] == word[UPOS], gold[XPOS] == word[XPOS]
    features = _universal_features(gold[FEATS]) == _universal_features(word[FEATS])
    lemma = gold[LEMMA] in (word[LEMMA], BLANK)
    clas = las and _is_content(gold)
    return {
        "words": True,
        "upos": upos,
        "xpos": xpos,
        "ufeats": features,
        "alltags": upos and xpos and features,
        "lemmas": lemma,
        "uas": uas,
        "las": las,
        "clas": clas,
        "mlas": clas and upos and features and same_function_words,
        "blex": clas and lemma,
    }


def _is_content(word: Word) -> bool:
    return universal_label(word[DEPREL]) in _CONTENT_LABELS


def _function_words(stretch: Stretch, to_gold: Sequence[int]) -> _FunctionWords:
    found: _FunctionWords = defaultdict(list)
    for node, word in enumerate(stretch.words[1:], 1):
        if (label := universal_label(word[DEPREL])) in _FUNCTION_LABELS:
            morphology = word[UPOS], _universal_features(word[FEATS])
            found[stretch.heads[node]].append((to_gold[node], label, morphology))
    return found


@lru_cache(maxsize=4096)
def _universal_features(feats: str) -> list[str]:
    items = feats.split("|")
    return sorted(item for item in items if item.partition("=")[0] in UNIVERSAL_FEATURES)
