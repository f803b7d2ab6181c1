"""What a file does consistently, against a model. That is a convention, and no slip."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bilstm_parser.analysis.annotated_words import AnnotatedWords
from bilstm_parser.analysis.usage import times
from bilstm_parser.arrays import Ints, distinct, kinds

_LEAST_SENTENCES = 3
_LEAST_SHARE = 0.75  # of the words to which it could apply
_OUTLIER = 2.5  # in log odds


class Habit(NamedTuple):
    column: str
    context: str  # a form, a UPOS or a label; empty for any word
    annotation: str
    proposal: str


Habits = dict[int, Habit]  # by the word's place in the file


def find_habits(
    words: AnnotatedWords, doubts: Mapping[int, float], column: str
) -> dict[Habit, list[int]]:
    """Each with its words. One that is far more doubtful than the others is not among them."""
    doubted = np.array(list(doubts), np.int64)
    is_arc = column == "deprel"
    by_word = _arc_habits(words, doubted) if is_arc else _column_habits(words, doubted, column)
    found = {}
    for habit, places in _groups((habit, place) for place, habit in sorted(by_word.items())):
        limit = statistics.median(doubts[place] for place in places) + _OUTLIER
        usual = [place for place in places if doubts[place] <= limit]
        if len(usual) >= _LEAST_SENTENCES:
            found[habit] = usual
    return found


def _arc_habits(w: AnnotatedWords, doubted: Ints) -> Habits:
    labels, heads = doubted[w.has_other_label[doubted]], doubted[w.has_other_head[doubted]]
    described = "{} of {} on the {}".format
    annotations = w.combined(described, w.label, w.head_upos, w.side)
    proposals = w.combined(described, w.proposed_label, w.proposed_head_upos, w.proposed_side)
    found = _habits("head", w, heads, annotations, proposals)
    return found | _habits("deprel", w, labels, w.label, w.proposed_label) | _own_labels(w, labels)


def _column_habits(words: AnnotatedWords, doubted: Ints, column: str) -> Habits:
    found = _habits(column, words, doubted, words.values[column], words.proposals[column])
    for place, habit in found.items():
        annotation, proposal = words.difference(place, column)
        found[place] = habit._replace(annotation=annotation, proposal=proposal)
    return found


def _habits(
    column: str, words: AnnotatedWords, doubted: Ints, annotations: Ints, proposals: Ints
) -> Habits:
    """Where the model proposes one value for a form or kind of word, the file has one other."""
    found: Habits = {}
    for contexts in (words.key, words.label if column == "upos" else words.upos):
        parts = contexts, annotations, proposals
        for place in _consistent(words, doubted, parts, times(contexts, proposals)):
            found[place] = Habit(column, *(words.text(own[place]) for own in parts))
    return found


def _own_labels(words: AnnotatedWords, doubted: Ints) -> Habits:
    """Labels that the model would hardly ever give where the file has them."""
    chosen, found = _consistent(words, doubted, [words.label], times(words.label)), Habits()
    habits = ((Habit("deprel", "", words.text(words.label[n]), ""), n) for n in chosen)
    for habit, places in _groups(habits):
        usual = ", ".join(label for label, _ in Counter(words.scored.labels[places]).most_common(3))
        found |= dict.fromkeys(places, habit._replace(proposal=usual))
    return found


def _groups(habits: Iterable[tuple[Habit, int]]) -> Iterator[tuple[Habit, list[int]]]:
    groups = defaultdict(list)
    for habit, place in habits:
        groups[habit].append(place)
    return iter(groups.items())


def _consistent(
    words: AnnotatedWords, doubted: Ints, columns: Sequence[Ints], chances: Ints
) -> list[int]:
    """The doubted words whose like, by these columns, are in several sentences and most chances."""
    if not len(doubted):
        return []
    groups = kinds(*(own[doubted] for own in columns))
    sentences = np.bincount(groups[distinct(kinds(groups, words.sentence[doubted]))[0]])
    is_usual = np.bincount(groups)[groups] >= _LEAST_SHARE * chances[doubted]
    found: list[int] = doubted[is_usual & (sentences[groups] >= _LEAST_SENTENCES)].tolist()
    return found
