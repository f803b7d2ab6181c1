"""What a file does consistently, against a model. That is a convention, and no slip."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from bilstm_parser.analysis.annotated_words import AnnotatedWord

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
    words: Sequence[AnnotatedWord], doubts: Mapping[int, float], column: str
) -> dict[Habit, list[int]]:
    """Each with its words. One that is far more doubtful than the others is not among them."""
    is_arc = column == "deprel"
    by_word = _arc_habits(words, doubts) if is_arc else _column_habits(words, doubts, column)
    found = {}
    for habit, places in _groups((habit, place) for place, habit in sorted(by_word.items())):
        limit = statistics.median(doubts[place] for place in places) + _OUTLIER
        usual = [place for place in places if doubts[place] <= limit]
        if len(usual) >= _LEAST_SENTENCES:
            found[habit] = usual
    return found


def _arc_habits(words: Sequence[AnnotatedWord], doubted: Collection[int]) -> Habits:
    labels = [place for place in doubted if words[place].arc_error != "head"]
    heads = [place for place in doubted if words[place].arc_error != "label"]

    def of_label(word: AnnotatedWord) -> tuple[str, str]:
        return word.label, word.by_model.proposal.label

    def of_head(word: AnnotatedWord) -> tuple[str, str]:
        proposal = word.by_model.proposal
        side = "left" if proposal.head < word.node else "right"
        return (
            f"{word.label} of {word.head_upos} on the {word.side}",
            f"{proposal.label} of {word.proposed_head_upos} on the {side}",
        )

    found = _habits("head", words, heads, of_head) | _habits("deprel", words, labels, of_label)
    return found | _own_labels(words, labels)


def _column_habits(words: Sequence[AnnotatedWord], doubted: Collection[int], column: str) -> Habits:
    found = _habits(column, words, doubted, lambda w: (w.value(column), w.proposal(column)))
    for place, habit in found.items():
        annotation, proposal = words[place].difference(column)
        found[place] = habit._replace(annotation=annotation, proposal=proposal)
    return found


def _habits(
    column: str,
    words: Sequence[AnnotatedWord],
    doubted: Collection[int],
    values: Callable[[AnnotatedWord], tuple[str, str]],
) -> Habits:
    """Where the model proposes one value for a form or kind of word, the file has one other."""
    found: Habits = {}
    kinds = [word.label if column == "upos" else word.upos for word in words]
    for contexts in ([word.key for word in words], kinds):
        chances = Counter(zip(contexts, (values(word)[1] for word in words), strict=True))
        habits = ((Habit(column, contexts[n], *values(words[n])), n) for n in doubted)
        for habit, places in _groups(habits):
            if _is_consistent(words, places, chances[habit.context, habit.proposal]):
                found |= dict.fromkeys(places, habit)
    return found


def _own_labels(words: Sequence[AnnotatedWord], doubted: Iterable[int]) -> Habits:
    """Labels that the model would hardly ever give where the file has them."""
    uses, found = Counter(word.label for word in words), Habits()
    for habit, places in _groups((Habit("deprel", "", words[n].label, ""), n) for n in doubted):
        if _is_consistent(words, places, uses[habit.annotation]):
            proposals = Counter(words[place].by_model.proposal.label for place in places)
            usual = ", ".join(label for label, _ in proposals.most_common(3))
            found |= dict.fromkeys(places, habit._replace(proposal=usual))
    return found


def _groups(habits: Iterable[tuple[Habit, int]]) -> Iterator[tuple[Habit, list[int]]]:
    groups = defaultdict(list)
    for habit, place in habits:
        groups[habit].append(place)
    return iter(groups.items())


def _is_consistent(words: Sequence[AnnotatedWord], places: list[int], chances: int) -> bool:
    sentences = {words[place].sentence for place in places}
    return len(sentences) >= _LEAST_SENTENCES and len(places) >= _LEAST_SHARE * chances
