"""The annotations most likely to be mistakes, as a table for each kind."""

import copy
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bilstm_parser.analysis import doubts
from bilstm_parser.analysis.annotated_words import AnnotatedWords
from bilstm_parser.analysis.gold import Gold
from bilstm_parser.analysis.habits import Habit, find_habits
from bilstm_parser.analysis.table import Probability, Row, Table
from bilstm_parser.analysis.trees import Arc, Parses
from bilstm_parser.analysis.variants import variants
from bilstm_parser.arrays import NONE, where
from bilstm_parser.document.document import Document
from bilstm_parser.document.highlights import highlighted
from bilstm_parser.document.sentence import Sentence
from bilstm_parser.errors import DataError
from bilstm_parser.scoring.alignment import Stretch

# Those for people. Programs also get the word's place, and each value in a column of its own.
READABLE_COLUMNS = (
    "words", "annotation", "probability", "proposal", "proposal_probability", "sent_id"
)  # fmt: skip
_PLACE = "sentence", "word"
_ARC_COLUMNS = "form", "head", "label", "proposed_head", "proposed_label", "other_words"
_CELL_TABLES = {
    "upos": ("tags", "UPOS tags", doubts.upos_doubts),
    "feats": ("features", "features", doubts.feats_doubts),
    "lemma": ("lemmas", "lemmas", doubts.lemma_doubts),
}
_CONTEXT_WORDS = 3  # on each side


def check_annotated(document: Document) -> None:
    """A cycle passes: it is a mistake for the list. So does a word without a head."""
    if Stretch.of(document, acyclic=False, partial=True).heads.max() == NONE:
        source = document.attributes.origins[0].source
        raise DataError(f"{source}: every HEAD is _; give an annotated file")


def for_people(table: Table) -> Table:
    shown = (name for name in table.columns if name not in (*_PLACE, *_ARC_COLUMNS))
    return replace(table, columns=tuple(shown))


class Suspects:
    """The words on which the model disagrees, except where the file has a habit."""

    def __init__(
        self, gold: Gold, words: AnnotatedWords, punctuation: bool, count: int | None
    ) -> None:
        self._gold, self._count, self._punctuation = gold, count, punctuation
        self._words = words
        self._habits: dict[Habit, list[int]] = {}
        self._arcs = _by_error(words, self._ranked(doubts.arc_doubts(words), "deprel"))
        self._cells = {
            column: self._ranked(doubts_of(words), column)
            for column, (_, _, doubts_of) in _CELL_TABLES.items()
        }
        self._variants = [own for own in variants(words) if self._counts(own.word)]

    def in_full(self) -> "Suspects":
        full = copy.copy(self)
        full._count = None
        return full

    def _counts(self, word: int) -> bool:
        return self._punctuation or not self._gold.punctuation[word]

    def _ranked(self, found: doubts.Doubts, column: str) -> list[int]:
        """The most doubtful first. Those of a habit are set aside."""
        places, words = list(filter(self._counts, found)), self._words
        habits = find_habits(words, {place: found[place] for place in places}, column)
        self._habits |= habits
        habitual = {place for own in habits.values() for place in own}
        return sorted((place for place in places if place not in habitual), key=lambda n: -found[n])

    def tables(self) -> list[Table]:
        cells = map(self._cell_table, _CELL_TABLES)
        return [self.table(), *cells, self._variant_table(), self._habit_table()]

    def table(self) -> Table:
        """Of the heads and labels."""
        gold, rows = self._gold, []
        for word, *others in self._arcs[: self._count]:
            forms = gold.forms[gold.span(self._words.sentence[word])]
            annotation, proposal = self._words.arcs(word)
            nodes = sorted(self._words.node[others].tolist())
            row = {
                "annotation": _described(annotation, forms),
                "probability": Probability(annotation.confidence or 0),
                "proposal": _described(proposal, forms) + f" and {len(nodes)} more" * bool(nodes),
                "proposal_probability": Probability(proposal.confidence or 0),
                "form": gold.forms[word],
                "head": annotation.head,
                "label": annotation.label,
                "proposed_head": proposal.head,
                "proposed_label": proposal.label,
                "other_words": " ".join(map(str, nodes)),
            }
            rows.append(self._place(word) | row)
        title = f"Suspect heads and labels: {len(rows):,} of {len(self._arcs):,}"
        return Table("suspects", title, (*_PLACE, *READABLE_COLUMNS, *_ARC_COLUMNS), rows)

    def _cell_table(self, column: str) -> Table:
        (name, noun, _), rows = _CELL_TABLES[column], []
        for place in self._cells[column][: self._count]:
            annotation, proposal = self._words.difference(place, column)
            row: Row = {"annotation": annotation, "proposal": proposal}
            if column != "lemma":
                of_given, of_best = getattr(self._words.scored, f"of_{column}")[place].tolist()
                row["probability"] = Probability(of_given)
                row["proposal_probability"] = Probability(of_best)
            rows.append(self._place(place) | row)
        shown = [own for own in READABLE_COLUMNS if column != "lemma" or "probability" not in own]
        title = f"Suspect {noun}: {len(rows):,} of {len(self._cells[column]):,}"
        return Table(name, title, (*_PLACE, *shown), rows)

    def _variant_table(self) -> Table:
        columns = "column", "annotation", "times", "usual", "usual_times"
        rows = [
            self._place(own.word)
            | {name: getattr(own, name) for name in columns}
            | {"usual_sent_id": self._place(own.usual_word)["sent_id"]}
            for own in self._variants[: self._count]
        ]
        title = f"The same words annotated in two ways: {len(rows):,} of {len(self._variants):,}"
        names = *_PLACE, "words", *columns, "sent_id", "usual_sent_id"
        return Table("variants", title, names, rows)

    def _habit_table(self) -> Table:
        counts = Counter({habit: len(places) for habit, places in self._habits.items()})
        rows = [
            self._place(self._habits[habit][0]) | habit._asdict() | {"times": times}
            for habit, times in counts.most_common(self._count)
        ]
        title = f"Habits of the file, each with an example: {len(rows):,} of {len(counts):,}"
        return Table("habits", title, (*_PLACE, "times", *Habit._fields, "words", "sent_id"), rows)

    def _place(self, place: int) -> Row:
        gold = self._gold
        sentence, node = int(self._words.sentence[place]), int(self._words.node[place])
        return {
            "sentence": sentence + 1,
            "word": node,
            "words": _in_context(gold.forms[gold.span(sentence)], node - 1),
            "sent_id": gold.ids[sentence],
        }

    def marked(self, all_sentences: bool) -> Iterator[Sentence]:
        """In the file's order, with the listed words highlighted."""
        count, shown = self._count, self._variants[: self._count]
        arcs = {word for group in self._arcs[:count] for word in group}
        arcs.update(own.word for own in shown if own.column == "deprel")
        tokens = {word for ranked in self._cells.values() for word in ranked[:count]}
        tokens.update(own.word for own in shown if own.column != "deprel")
        for number, sentence in enumerate(self._gold.sentences):
            places = list(enumerate(range(self._words.size)[self._gold.span(number)], 1))
            marks = [[node for node, place in places if place in own] for own in (tokens, arcs)]
            if all_sentences or any(marks):
                yield highlighted(sentence, *marks)

    def parses(self) -> list[Parses]:
        """For each row of `table`."""
        gold, found = self._gold, []
        for place, *_ in self._arcs[: self._count]:
            sentence, node = int(self._words.sentence[place]), int(self._words.node[place])
            span = gold.span(sentence)
            annotation, proposal = zip(
                *map(self._words.arcs, range(span.start, span.stop)), strict=True
            )
            found.append(
                Parses(
                    gold.ids[sentence],
                    gold.forms[span],
                    [arc._replace(confidence=None) for arc in annotation if arc.head != NONE],
                    {"model": list(proposal)},
                    focus=node,
                    gold_in_doubt=True,
                )
            )
        return found


def _by_error(words: AnnotatedWords, ranked: Sequence[int]) -> list[list[int]]:
    """Where two words compete for one place, their arcs and their dependents' are one error."""
    sentences, nodes = words.sentence.data, words.node.data
    heads, proposals = words.head.data, words.scored.heads.data
    roots, proposed_roots = (
        {sentences[place]: nodes[place] for place in where(own == 0).tolist()}
        for own in (words.head, words.scored.heads)
    )

    def rivals(place: int) -> set[int]:
        node, head, proposed = nodes[place], heads[place], proposals[place]
        if head == proposed:
            return {node}
        if head == 0:
            return {node, proposed_roots[sentences[place]]}
        if proposed == 0:
            return {node, roots.get(sentences[place], 0)}
        if heads[place - node + proposed] == node:
            return {node, proposed}
        if proposals[place - node + head] == node:
            return {node, head}
        return {node} if words.has_other_label[place] else {head, proposed}

    groups = defaultdict(list)
    for place in ranked:
        groups[sentences[place], frozenset(rivals(place))].append(place)
    return list(groups.values())


def _in_context(forms: Sequence[str], index: int) -> str:
    before = forms[max(0, index - _CONTEXT_WORDS) : index]
    after = forms[index + 1 : index + 1 + _CONTEXT_WORDS]
    return " ".join([*before, f"[{forms[index]}]", *after])


def _described(arc: Arc, forms: Sequence[str]) -> str:
    return f"{arc.label} of {forms[arc.head - 1] if arc.head else 'ROOT'} ({arc.head})"
