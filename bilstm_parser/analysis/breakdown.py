"""Scores by kind of word, sentence and label, and the commonest confusions."""

import itertools
from collections.abc import Sequence, Set

import numpy as np

from bilstm_parser.analysis.evaluation import Evaluation
from bilstm_parser.analysis.gold import Gold
from bilstm_parser.analysis.table import Table, percent
from bilstm_parser.document.sentence import FORM
from bilstm_parser.document.trees import dependents, is_projective
from bilstm_parser.errors import DataError
from bilstm_parser.io.files import PathLike, input_name
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.scoring.scorer import METRICS
from bilstm_parser.vocabulary.vocabulary import word_key

_SENTENCE_BINS = ["1-10", "11-20", "21-30", "31-40", "41-50", "51+"]


def by_group(evaluation: Evaluation, known: Sequence[Set[str]] = ()) -> Table:
    """`known` holds the training words of each treebank."""
    gold = evaluation.gold
    tags = gold.tags
    bins = np.minimum((gold.lengths[gold.sentence_of] - 1) // 10, len(_SENTENCE_BINS) - 1)
    shapes = ["projective", "non-projective"]
    crossing = itertools.chain.from_iterable(map(non_projective, gold.trees))
    # Each word's group, and the order of the groups.
    groupings = {
        "all": (["all"] * len(tags), ["all"]),
        "upos": (tags, [tag for tag, _ in evaluation.count(tags).most_common()]),
        "sentence_length": ([_SENTENCE_BINS[index] for index in bins], _SENTENCE_BINS),
        "projectivity": ([shapes[1] if crosses else shapes[0] for crosses in crossing], shapes),
    }
    if known:
        groupings["vocabulary"] = _seen(gold, known), ["seen", "unseen"]
    rows = []
    for by, (groups, order) in groupings.items():
        sizes = evaluation.count(groups)
        for output in evaluation.outputs:
            right = {name: evaluation.count(groups, output.right[name]) for name in METRICS}
            rows += [
                {"by": by, "group": group, "words": sizes[group], "system": output.name}
                | {name: percent(right[name][group], sizes[group]) for name in METRICS}
                for group in order
                if sizes[group]
            ]
    return Table("scores", "Scores by kind of word", tuple(rows[0]), rows, across=("system",))


def by_label(evaluation: Evaluation) -> Table:
    gold_labels = evaluation.compared(evaluation.gold.labels)
    gold = evaluation.count(gold_labels)
    predictions = [evaluation.compared(output.labels) for output in evaluation.outputs]
    labels = set(gold).union(*map(evaluation.count, predictions))
    rows = []
    for output, own in zip(evaluation.outputs, predictions, strict=True):
        right, predicted = evaluation.right(output), evaluation.count(own)
        # The two differ only under UAS, where a right word may have another label.
        found, confirmed = evaluation.count(gold_labels, right), evaluation.count(own, right)
        rows += [
            {
                "label": label,
                "gold": gold[label],
                "system": output.name,
                "predicted": predicted[label],
                "recall": percent(found[label], gold[label]),
                "precision": percent(confirmed[label], predicted[label]),
            }
            for label in sorted(labels, key=lambda label: (-gold[label], label))
        ]
    title = "Recall and precision by label"
    return Table("labels", title, tuple(rows[0]), rows, across=("system",))


def known_words(path: PathLike, reader: Reader) -> set[str]:
    forms = {word[FORM] for sentence in reader.read(path) for word in sentence.words}
    if not forms:
        raise DataError(f"{input_name(path)}: there are no words; give the training file")
    return {word_key(form, normalize=True) for form in forms}


def non_projective(heads: Sequence[int]) -> list[bool]:
    """For each word, whether its arc passes over a word that its head does not dominate."""
    if is_projective(heads):
        return [False] * (len(heads) - 1)
    children, under = dependents(heads), np.eye(len(heads), dtype=bool)  # [node, ancestor]
    top_down = [0]
    for node in top_down:
        under[children[node]] |= under[node]
        top_down += children[node]
    arcs = enumerate(heads[1:], 1)
    return [not under[min(head, word) : max(head, word), head].all() for word, head in arcs]


def _seen(gold: Gold, known: Sequence[Set[str]]) -> list[str]:
    sizes = [len(treebank) for treebank in gold.treebanks]
    treebank_of = np.repeat(np.arange(len(sizes)), sizes)[gold.sentence_of]
    return [
        "seen" if word_key(form, normalize=True) in known[treebank] else "unseen"
        for form, treebank in zip(gold.forms, treebank_of.tolist(), strict=True)
    ]
