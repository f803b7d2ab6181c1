"""Transition systems, their oracles and feature slots."""

import functools

import numpy as np
import pytest

from bilstm_parser.arrays import NONE, Layout
from bilstm_parser.document.trees import inner_siblings, is_projective, projective_ranks, read_tree
from bilstm_parser.transitions.arc_hybrid import ArcHybrid, DynamicOracle
from bilstm_parser.transitions.arc_standard import SWAPS_PER_WORD, ArcStandard
from bilstm_parser.transitions.lazy_swap import SwapOracle, projective_components
from bilstm_parser.transitions.slots import Slots
from bilstm_parser.transitions.system import LEFT, RIGHT, SHIFT, SWAP

from support import (
    TREEBANKS,
    all_trees,
    has_crossing_arcs,
    is_tree,
    random_tree,
    read,
    shared,
    sibling_of,
)

LABELS = 3


def flat(trees):
    layout = Layout(np.array([len(tree) for tree in trees]))
    heads = np.array([head for tree in trees for head in (NONE, *tree)])
    return layout, heads, np.where(heads == NONE, NONE, np.arange(layout.size) % LABELS)


def oracle_swaps(trees, lazy, single_root=True, root_last=False):
    """Check that the oracle rebuilds the trees by legal moves, and count each one's swaps."""
    system = ArcStandard(LABELS, single_root, swap=True, root_last=root_last)
    layout, heads, labels = flat(trees)
    oracle, swaps = SwapOracle(system, layout, heads, labels, lazy), np.zeros(len(trees), int)

    def choose(states):
        actions = oracle(states)
        assert system.legal(states)[states.rows, system.move_of[actions]].all()
        swaps[states.sentence] += system.move_of[actions] == SWAP
        return actions

    built = system.derive(layout, system.initial(layout), choose)
    np.testing.assert_array_equal(built, (heads, labels))
    return swaps


def test_the_worked_example_of_nivre_kuhlmann_and_hall():
    tree = [2, 3, 0, 3, 2, 7, 5, 4, 3]
    assert np.argsort(projective_ranks([NONE, *tree])).tolist() == [0, 1, 2, 5, 6, 7, 3, 4, 8, 9]
    assert projective_components([NONE, *tree])[1:] == [2, 2, 3, 4, 5, 5, 5, 8, 9]
    assert (oracle_swaps([tree], lazy=False), oracle_swaps([tree], lazy=True)) == (6, 2)


@pytest.mark.parametrize("single_root", [True, False])
@pytest.mark.parametrize("root_last", [False, True])
def test_oracles_rebuild_all_short_and_random_long_trees(single_root, root_last):
    random = np.random.default_rng(0)
    trees = [tree for length in range(1, 6) for tree in all_trees(length, single_root, False)]
    trees += [random_tree(random, length, single_root) for length in random.integers(6, 41, 300)]
    lazy, eager = (oracle_swaps(trees, lazy, single_root, root_last) for lazy in (True, False))
    assert (lazy <= eager).all() and lazy.sum() < eager.sum()
    assert (lazy > 0).tolist() == [has_crossing_arcs(tree) for tree in trees]


@pytest.mark.parametrize("treebank", TREEBANKS)
def test_oracles_rebuild_every_shared_tree(treebank):
    files = sorted(shared("treebanks", treebank).glob("*.conllu"))
    trees = sorted((read_tree(s)[1:] for path in files for s in read(path)), key=len)
    assert len(files) == 3
    for start in range(0, len(trees), 1000):
        some = trees[start : start + 1000]
        assert (oracle_swaps(some, lazy=True) <= oracle_swaps(some, lazy=False)).all()


def test_tree_helpers_follow_their_definitions():
    for tree in all_trees(5, False, False):
        assert is_projective([NONE, *tree]) != has_crossing_arcs(tree)
        assert inner_siblings([NONE, *tree])[1:] == [sibling_of(tree, d) for d in range(1, 6)]


def test_swapping_at_every_chance_takes_linear_time():
    system, layout = ArcStandard(1, True, swap=True, root_last=False), Layout(np.array([100]))
    moves = []

    def choose(states):
        moves.append(next(m for m in (SWAP, SHIFT, LEFT, RIGHT) if system.legal(states)[0, m]))
        return system.action(np.array(moves[-1:]), np.array([0]))

    heads, _ = system.derive(layout, system.initial(layout), choose)
    assert is_tree(heads[1:]) and moves.count(SWAP) == 100 * SWAPS_PER_WORD


@pytest.mark.parametrize("single_root", [True, False])
@pytest.mark.parametrize("length", range(1, 6))
def test_dynamic_oracle_costs_equal_exhaustive_search(length, single_root):
    """In every reachable state of every projective tree, against a second, plain implementation."""
    trees = all_trees(length, single_root, True)

    def successors(stack, front):
        if front <= length:
            yield SHIFT, (*stack, front), front + 1, None
        if stack and (front <= length or len(stack) == 1 or not single_root):
            yield LEFT, stack[:-1], front, front % (length + 1)
        if len(stack) > 1:
            yield RIGHT, stack[:-1], front, stack[-2]

    @functools.cache
    def reachable_arcs(tree, stack, front):
        """For each legal move, the most gold arcs that can still be built."""
        return {
            move: (head is not None and tree[stack[-1] - 1] == head)
            + max(reachable_arcs(tree, after, next_front).values(), default=0)
            for move, after, next_front, head in successors(stack, front)
        }

    system = ArcHybrid(LABELS, single_root)
    layout, heads, labels = flat(trees)
    oracle, states = DynamicOracle(system, layout, heads, labels), system.initial(layout)
    while len(states):
        legal, costs = system.legal(states), oracle.costs(states)
        for row in states.rows:
            stack = tuple(states.stack[row, : states.stack_size[row]].tolist())
            front = length + 2 - int(states.buffer_size[row])
            arcs = reachable_arcs(trees[states.sentence[row]], stack, front)
            found = {move: costs[row, move] for move in np.flatnonzero(legal[row])}
            assert found == {move: max(arcs.values()) - count for move, count in arcs.items()}
        rows, moves = np.nonzero(legal)
        states = states.take(rows)
        system.apply(states, system.action(moves, 0 * moves))
        states = states.take(np.flatnonzero(~system.finished(states)))


def test_following_correct_actions_rebuilds_the_labelled_tree():
    system, random = ArcHybrid(LABELS, True), np.random.default_rng(0)
    layout, heads, labels = flat(all_trees(6, True, True))
    oracle = DynamicOracle(system, layout, heads, labels)

    def choose(states):
        correct = oracle.correct(states, system.legal(states))
        return (correct * (1 + random.random(correct.shape))).argmax(axis=1)

    built = system.derive(layout, system.initial(layout), choose)
    np.testing.assert_array_equal(built, (heads, labels))


@pytest.mark.parametrize(
    ("either_side", "stand_in", "expected"),
    [
        (True, True, [6, 1, 7, NONE, 4, 5, 5, 2, 2, 3, 7, NONE]),
        (False, True, [6, 1, 7, NONE, 4, 6, 5, 1, 2, 3, 7, NONE]),
        (False, False, [6, 1, 7, NONE, 4, NONE, 5, NONE, 2, 3, NONE, NONE]),
    ],
)
def test_slots_on_a_worked_example(either_side, stand_in, expected):
    system = ArcStandard(1, True, swap=True, root_last=False)
    states = system.initial(Layout(np.array([7])))
    for move in [SHIFT] * 3 + [RIGHT] * 2 + [SHIFT] * 3 + [LEFT] * 2:  # 1 > 2 > 3, and 4, 5 < 6
        system.apply(states, system.action(np.array([move]), np.array([0])))
    names = ["s0", "s1", "b0", "b1", "s0L", "s0R", "s0L2", "s1L", "s1R", "s1RR", "b0L", "s3L"]
    assert Slots.named(names, either_side, stand_in).nodes(states).tolist() == [expected]
