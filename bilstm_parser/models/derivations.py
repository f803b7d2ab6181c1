"""The static oracle's derivations of the training trees, worked out once."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bilstm_parser.arrays import Bools, Ints
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.models.examples import Examples
from bilstm_parser.runtime.batches import Batch, group_by_size
from bilstm_parser.transitions.arc_standard import ArcStandard
from bilstm_parser.transitions.lazy_swap import SwapOracle
from bilstm_parser.transitions.states import States
from bilstm_parser.transitions.system import System

Steps = dict[str, NDArray[Any]]  # named arrays with a row for each step
Observer = Callable[[States], Mapping[str, NDArray[Any]]]

_BATCH_ROWS = 20_000


def buildable(system: System, corpus: Corpus) -> Bools:
    """Which gold trees the system can build."""
    rooted = np.logical_or(not system.single_root, corpus.root_counts == 1)
    return rooted if system.swap else rooted & ~corpus.crossing


def join(pieces: list[Steps]) -> Steps:
    return {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}


class Derivations:
    """For each step: its `action`, its `legal` moves, and whatever `observe` returns."""

    def __init__(
        self, system: ArcStandard, examples: Examples, lazy: bool, observe: Observer
    ) -> None:
        self.system = system
        self.learnable = buildable(system, examples.corpus)
        self._steps: dict[int, Steps] = {}
        chosen = np.flatnonzero(self.learnable)
        for group in group_by_size(examples.corpus.lengths[chosen] + 1, _BATCH_ROWS):
            batch = examples.select(chosen[group])
            oracle = SwapOracle(system, batch.layout, batch.heads, batch.labels, lazy)
            steps = self._record(batch, observe, oracle)
            order = np.argsort(steps["sentence"], kind="stable")
            ends = np.cumsum(np.bincount(steps.pop("sentence")))
            for sentence, rows in zip(batch.sentence_ids, np.split(order, ends[:-1]), strict=True):
                self._steps[int(sentence)] = {name: array[rows] for name, array in steps.items()}

    def stored(self, batch: Batch) -> Steps:
        """The steps of a batch, with the `start` row of each step's sentence."""
        pieces = [self._steps[sentence] for sentence in batch.sentence_ids.tolist()]
        counts = [len(piece["action"]) for piece in pieces]
        return join(pieces) | {"start": np.repeat(batch.layout.starts, counts)}

    def replay(
        self,
        batch: Batch,
        observe: Observer,
        advance: Callable[[States, Ints], None] | None = None,
        states: States | None = None,
    ) -> Steps:
        """Go through the derivations again, for observations that cannot be stored."""
        steps = self.stored(batch)
        upcoming = np.searchsorted(steps["start"], batch.layout.starts)

        def follow(states: States) -> Ints:
            actions: Ints = steps["action"][upcoming[states.sentence]]
            upcoming[states.sentence] += 1
            if advance:
                advance(states, actions)
            return actions

        return self._record(batch, observe, follow, states)

    def _record(
        self,
        batch: Batch,
        observe: Observer,
        choose: Callable[[States], Ints],
        states: States | None = None,
    ) -> Steps:
        pieces: list[Steps] = []

        def step(states: States) -> Ints:
            seen = {"sentence": states.sentence, "legal": self.system.legal(states)}
            seen |= observe(states)
            actions = choose(states)
            seen["legal"][states.rows, self.system.move_of[actions]] = True  # past the SWAP budget
            pieces.append(seen | {"action": actions})
            return actions

        self.system.derive(batch.layout, states or self.system.initial(batch.layout), step)
        return join(pieces)
