"""Greedy and beam search over any transition system and scorer."""

import itertools
from abc import ABC, abstractmethod

import numpy as np

from bilstm_parser.arrays import Bools, Floats, Ints, Layout
from bilstm_parser.decoders import best_in_mask
from bilstm_parser.transitions.states import States
from bilstm_parser.transitions.system import LEFT, RIGHT, System, Trees, copy_trees, empty_trees
from bilstm_parser.vocabulary.vocabulary import Vocabulary

_MOVES = 4
_LARGEST_SCORE = 1e30


class Scorer(ABC):
    """Scores the configurations of one batch. What it keeps per row goes in `states.memory`."""

    @property
    def reads_children(self) -> bool:
        return True

    def start(self, states: States) -> None:  # noqa: B027
        """Called once, on the initial states."""

    @abstractmethod
    def scores(self, states: States) -> Floats:
        """[row, action]"""

    def advance(self, states: States, actions: Ints) -> None:  # noqa: B027
        """Called before the actions are applied."""


class Search:
    def __init__(self, system: System, vocabulary: Vocabulary) -> None:
        self.system = system
        by_head = vocabulary.allowed_labels[:, system.label_of]
        # Row 2 * (LEFT's head is ROOT) + (RIGHT's head is ROOT): the actions with a fitting label.
        arcs = [system.move_of == LEFT, system.move_of == RIGHT]
        pairs = itertools.product(by_head, repeat=2)
        well_labelled = np.array([np.select(arcs, [left, right], True) for left, right in pairs])
        # By situation: that row, and then a bit for each legal move.
        move_sets = np.arange(2**_MOVES)[:, None]
        legal = (move_sets & (1 << system.move_of)) != 0  # [set of moves, action]
        self._allowed = (well_labelled[:, None] & legal).reshape(-1, len(system.move_of))

    def allowed(self, states: States) -> Bools:
        """[row, action]: a legal move, with a label that such an arc may have."""
        return self._allowed[self._situations(states)]

    def _situations(self, states: States) -> Ints:
        left, right = self.system.heads(states)
        moves = np.packbits(self.system.legal(states), axis=1, bitorder="little")[:, 0]
        return np.asarray(moves + (left == 0) * 2 ** (_MOVES + 1) + (right == 0) * 2**_MOVES)

    def run(self, layout: Layout, scorer: Scorer, beam: int) -> Trees:
        return self.greedy(layout, scorer) if beam == 1 else self.beam(layout, scorer, beam)

    def greedy(self, layout: Layout, scorer: Scorer) -> Trees:
        def choose(states: States) -> Ints:
            actions = best_in_mask(scorer.scores(states), self._allowed, self._situations(states))
            scorer.advance(states, actions)
            return actions

        return self.system.derive(layout, self._start(layout, scorer), choose)

    def beam(self, layout: Layout, scorer: Scorer, width: int) -> Trees:
        """Keep the `width` most probable derivations of each sentence."""
        states, trees = self._start(layout, scorer), empty_trees(layout)
        totals = np.zeros(len(states))
        best_finished = np.full(len(states), -np.inf)
        while len(states):
            extended = totals[:, None] + self.log_probabilities(states, scorer)
            # Totals only fall, so whatever is behind a finished derivation has lost.
            rows, actions = _best_per_sentence(extended, states.sentence, best_finished, width)
            if not len(rows):
                break
            states, totals = states.take(rows), extended[rows, actions]
            scorer.advance(states, actions)
            self.system.apply(states, actions)
            finished = self.system.finished(states)
            done = np.flatnonzero(finished)
            winners = done[np.unique(states.sentence[done], return_index=True)[1]]
            copy_trees(states, winners, trees)
            best_finished[states.sentence[winners]] = totals[winners]
            if len(done):
                states, totals = states.take(np.flatnonzero(~finished)), totals[~finished]
        return trees

    def log_probabilities(self, states: States, scorer: Scorer) -> Floats:
        """A softmax over the legal moves, as in training; -inf for what is not allowed."""
        scores = np.nan_to_num(scorer.scores(states)).clip(-_LARGEST_SCORE, _LARGEST_SCORE)
        scores[~self.system.legal(states)[:, self.system.move_of]] = -np.inf
        scores -= scores.max(axis=1, keepdims=True)
        scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
        scores[~self.allowed(states)] = -np.inf
        return scores

    def _start(self, layout: Layout, scorer: Scorer) -> States:
        states = self.system.initial(layout, scorer.reads_children)
        scorer.start(states)
        return states


def _best_per_sentence(
    totals: np.ndarray, sentences: Ints, floors: np.ndarray, width: int
) -> tuple[Ints, Ints]:
    """The rows and actions of each sentence's best totals above its floor, best first."""
    place = min(width, totals.shape[1])
    cut = np.partition(totals, -place, axis=1)[:, -place, None]
    rows, actions = np.nonzero((totals >= cut) & (totals > floors[sentences, None]))
    order = np.lexsort((-totals[rows, actions], sentences[rows]))
    grouped = sentences[rows[order]]
    kept = order[np.arange(len(order)) - np.searchsorted(grouped, grouped) < width]
    return rows[kept], actions[kept]
