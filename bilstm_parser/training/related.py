"""Treebanks with other conventions: learning from them, and noticing them among `--train`."""

import itertools
import logging
from collections import Counter
from collections.abc import Collection, Iterable
from operator import attrgetter

from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import BLANK, DEPREL, FEATS, XPOS, Sentence
from bilstm_parser.vocabulary.vocabulary import Vocabulary

# A value shows a convention if one file has it this often, and another should but never does.
_TELLING_SHARE = 0.01
_TELLING_COUNT = 20
_VALUES_SHOWN = 3
log = logging.getLogger(__name__)


def in_own_labels(related: Corpus, own: Corpus, vocabulary: Vocabulary, partial: bool) -> Corpus:
    """A label that the model lacks loses its subtype. If it lacks that too, it teaches nothing.

    Parsers that take no `partial` trees get the commonest label in its place.
    """
    commonest = (label for label, _ in own.counts(DEPREL).most_common())
    inner_labels = set(vocabulary.inner_labels)
    stand_in = BLANK if partial else next(filter(inner_labels.__contains__, commonest))

    def own_label(label: str, head: int) -> str:
        if head == 0:
            return label if label in vocabulary.root_labels else vocabulary.root_labels[0]
        return next(filter(inner_labels.__contains__, (label, label.split(":")[0])), stand_in)

    labels, places = related.read(DEPREL)
    cells = map(own_label, map(labels.__getitem__, places.tolist()), related.heads().tolist())
    return related.with_column(DEPREL, cells)


def warn_of_disagreement(train: Iterable[Sentence], files: Collection[str]) -> None:
    """Two files plainly disagree if each has common labels or tags that the other never has.

    One alone may just be of another genre.
    """
    if len(files) < 2:
        return
    by_source = itertools.groupby(train, attrgetter("source"))
    habits = {name: _Habits(Corpus.of(own)) for name, own in by_source if name in files}
    for first, second in itertools.combinations(habits, 2):
        only_first = habits[first].missing_from(habits[second])
        only_second = habits[second].missing_from(habits[first])
        if only_first and only_second:
            log.warning(
                f"{first} and {second} follow different conventions, which the output will mix: "
                f"only the first has {', '.join(only_first[:_VALUES_SHOWN])}, and only the second "
                f"{', '.join(only_second[:_VALUES_SHOWN])}; give one of them as --related"
            )
            return


class _Habits:
    def __init__(self, corpus: Corpus) -> None:
        self.words = int(corpus.lengths.sum())
        self.counts = {column: Counter[str]() for column in (DEPREL, XPOS, FEATS)}
        for column, own in self.counts.items():
            for cell, count in corpus.counts(column).items():
                values = cell.split("|") if column == FEATS else [cell]
                own.update({value: count for value in values if value != BLANK})

    def missing_from(self, other: "_Habits") -> list[str]:
        least = self.words * max(_TELLING_SHARE, _TELLING_COUNT / min(self.words, other.words))
        return [
            value
            for column, own in self.counts.items()
            if other.counts[column]
            for value, count in own.most_common()
            if count >= least and value not in other.counts[column]
        ]
