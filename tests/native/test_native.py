"""The C extension against enumeration, networkx and NumPy. `make sanitize` runs this file."""

import functools
import itertools
import signal

import networkx as nx
import numpy as np
import pytest

from bilstm_parser import native
from bilstm_parser.arrays import NONE, NOT_ROOT
from bilstm_parser.decoders import Projections, best_in_mask, best_tree, score_arcs, sibling_eisner
from bilstm_parser.decoders.completion import complete, complete_siblings

from support import all_trees, has_crossing_arcs, is_tree, random_tree, sibling_of

SHORT = pytest.mark.parametrize("length", range(1, 7))
ROOTS = pytest.mark.parametrize("single_root", [True, False])
TIES = pytest.mark.parametrize("tied", [False, True])


def eisner(scores, single_root=True):
    return best_tree(scores, single_root, np.inf)


def chu_liu_edmonds(scores, single_root=True):
    return best_tree(scores, single_root, 0)


def floats(random, *shape):
    return random.normal(size=shape).astype(np.float32)


def projections(random, length, width=19, tied=False):
    parts = Projections(
        head=floats(random, length + 1, width),
        dependent=floats(random, length + 1, width),
        output=floats(random, width),
        sibling=floats(random, length + 1, width),
        distance=floats(random, 2 * length + 1, width) if random.random() < 0.5 else None,
    )
    if not tied:
        return parts
    # Saturated units and whole output weights give whole scores, and so many ties.
    whole = [None if part is None else 50 * np.sign(part[..., :3]) for part in parts]
    return Projections(*whole)._replace(output=np.ones(3, np.float32))


def triple_score(parts, h, s, d):
    total = (
        parts.head[h].astype(float) + parts.dependent[d] + (0 if s is None else parts.sibling[s])
    )
    if parts.distance is not None:
        total += parts.distance[d - h + len(parts.head) - 1]
    return np.tanh(total) @ parts.output


def test_the_enumeration_has_the_known_sizes():
    assert [len(all_trees(n, False, True)) for n in range(1, 6)] == [1, 3, 12, 55, 273]
    assert [len(all_trees(n, True, True)) for n in range(1, 6)] == [1, 2, 7, 30, 143]
    assert [len(all_trees(n, True, False)) for n in range(1, 6)] == [1, 2, 9, 64, 625]


@SHORT
@ROOTS
@TIES
@pytest.mark.parametrize("decode", [eisner, chu_liu_edmonds])
def test_arc_decoders_find_a_best_tree(decode, length, single_root, tied):
    trees = all_trees(length, single_root, decode is eisner)
    random, table = np.random.default_rng(length), np.array(trees)
    for _ in range(25):
        scores = floats(random, length + 1, length + 1)
        scores = np.sign(scores) if tied else scores
        totals = scores[table, np.arange(1, length + 1)].sum(axis=1)
        found = tuple(decode(scores, single_root)[1:])
        assert totals[trees.index(found)] == pytest.approx(totals.max(), abs=1e-5)


@SHORT
@ROOTS
@pytest.mark.parametrize("cost", [0.3, 2])
def test_a_crossing_tree_wins_only_by_more_than_its_cost(length, single_root, cost):
    trees = all_trees(length, single_root, False)
    costs = cost * np.array([has_crossing_arcs(tree) for tree in trees])
    random, table = np.random.default_rng(length), np.array(trees)
    for _ in range(25):
        scores = floats(random, length + 1, length + 1)
        totals = scores[table, np.arange(1, length + 1)].sum(axis=1) - costs
        found = tuple(best_tree(scores, single_root, cost)[1:])
        assert totals[trees.index(found)] == pytest.approx(totals.max(), abs=1e-5)


@pytest.mark.parametrize("length", [9, 10, 16, 17, 25, 40])
def test_eisner_on_long_spans_equals_a_plain_recursion(kernels, length):
    scores = floats(np.random.default_rng(length), length + 1, length + 1)

    @functools.cache
    def best(head, first, last):
        """Of hanging the words first..last under head, as one subtree after another."""
        if first > last:
            return 0
        return max(
            scores[head, top]
            + best(top, first, top - 1)
            + best(top, top + 1, end)
            + best(head, end + 1, last)
            for end in range(first, last + 1)
            for top in range(first, end + 1)
        )

    heads = eisner(scores, single_root=False)[1:]
    assert is_tree(heads, False) and not has_crossing_arcs(heads)
    assert scores[heads, range(1, length + 1)].sum() == pytest.approx(best(0, 1, length), abs=1e-3)


def partly_fixed(random, length, single_root):
    """Heads that some tree keeps, and for each tree whether it does."""
    source = np.array(random_tree(random, length, single_root))
    free = np.where((source > 0) & (random.random(length) < 0.4), NOT_ROOT, NONE)
    fixed = np.where(random.random(length) < 0.5, source, free)
    heads = np.array(all_trees(length, single_root, False))
    keeps = (heads == fixed) | (fixed == NONE) | ((fixed == NOT_ROOT) & (heads > 0))
    return np.append(NONE, fixed), keeps.all(axis=1)


@pytest.mark.parametrize("length", range(1, 6))
@ROOTS
@pytest.mark.parametrize("cost", [0, 1, np.inf])
def test_completion_finds_the_best_tree_that_keeps_the_heads(length, single_root, cost):
    trees, random = all_trees(length, single_root, False), np.random.default_rng(length)
    costs = min(cost, 1e4) * np.array([has_crossing_arcs(tree) for tree in trees])
    for _ in range(40):
        scores = 3 * floats(random, length + 1, length + 1)
        fixed, keeps = partly_fixed(random, length, single_root)
        totals = scores[np.array(trees), np.arange(1, length + 1)].sum(axis=1) - costs
        found = trees.index(tuple(complete(scores, fixed, single_root, cost)[1:]))
        assert keeps[found] and totals[found] == pytest.approx(totals[keeps].max(), abs=1e-4)
        hopeless = np.full_like(scores, np.nan)
        assert keeps[trees.index(tuple(complete(hopeless, fixed, single_root, cost)[1:]))]


@pytest.mark.parametrize("length", range(1, 6))
@ROOTS
def test_sibling_completion_finds_the_best_tree_that_keeps_the_heads(length, single_root):
    trees, random = all_trees(length, single_root, False), np.random.default_rng(length)
    projective = np.array([not has_crossing_arcs(tree) for tree in trees])
    for _ in range(15):
        parts = projections(random, length)
        fixed, keeps = partly_fixed(random, length, single_root)
        exact = (keeps & projective).any()
        totals = {
            tree: sum(
                triple_score(parts, head, sibling_of(tree, d) if exact else head, d)
                for d, head in enumerate(tree, 1)
            )
            for tree in itertools.compress(trees, keeps & projective if exact else keeps)
        }
        found = tuple(complete_siblings(parts, fixed, single_root)[1:])
        assert totals[found] == pytest.approx(max(totals.values()), abs=1e-4)


@SHORT
@ROOTS
@TIES
@pytest.mark.parametrize("augmented", [False, True])
def test_sibling_decoder_finds_a_best_tree(length, single_root, tied, augmented):
    trees = all_trees(length, single_root, True)
    random, words = np.random.default_rng(length), np.arange(1, length + 1)
    heads = np.array(trees)
    siblings = np.array([[sibling_of(tree, word) for word in words] for tree in trees])
    for _ in range(10):
        parts = projections(random, length, tied=tied)
        table = np.zeros((length + 1,) * 3)
        for h, s, d in itertools.product(range(length + 1), repeat=3):
            table[h, s, d] = triple_score(parts, h, s, d)
        totals, gold = table[heads, siblings, words].sum(axis=1), None
        if augmented:
            chosen = random.integers(len(trees))
            totals += ((heads != heads[chosen]) | (siblings != siblings[chosen])).sum(axis=1)
            gold = np.append(-1, heads[chosen]), np.append(-1, siblings[chosen])
        found = tuple(sibling_eisner(parts, single_root, gold)[1:])
        assert totals[trees.index(found)] == pytest.approx(totals.max(), abs=1e-4)


@ROOTS
@pytest.mark.parametrize("length", [10, 17, 30])
def test_chu_liu_edmonds_agrees_with_networkx(length, single_root):
    scores = floats(np.random.default_rng(length), length + 1, length + 1)
    scores += scores.T + 0.1 * scores  # mutual preferences make nested cycles
    graph = nx.DiGraph()
    for h, d in itertools.permutations(range(length + 1), 2):
        if d:
            graph.add_edge(h, d, weight=float(scores[h, d]) - 1000 * (single_root and h == 0))
    best = sum(scores[arc] for arc in nx.maximum_spanning_arborescence(graph).edges)
    heads = chu_liu_edmonds(scores, single_root)[1:]
    assert is_tree(heads, single_root)
    assert scores[heads, range(1, length + 1)].sum() == pytest.approx(best, abs=1e-3)


@pytest.mark.parametrize("odd", [0.0, np.nan, np.inf, -np.inf, 3e38, -3e38])
@pytest.mark.parametrize("share", [0.3, 1.0])
def test_any_scores_give_a_tree(odd, share):
    random = np.random.default_rng(0)
    for length in (1, 2, 7, 40):
        scores, parts = floats(random, length + 1, length + 1), projections(random, length)
        for array in (scores, parts.head, parts.output):
            array[random.random(array.shape) < share] = odd
        for heads in (eisner(scores), sibling_eisner(parts)):
            assert is_tree(heads[1:]) and not has_crossing_arcs(heads[1:])
        assert is_tree(chu_liu_edmonds(scores)[1:])


@pytest.mark.parametrize(("decode", "length"), [(eisner, 700), (chu_liu_edmonds, 2000)])
def test_a_very_deep_tree_is_found(decode, length):
    scores = np.eye(length + 1, k=1) + 2 * np.eye(length + 1, k=-1)
    scores[0, length], scores[0, 1] = 9, 3  # the best heads alone give two roots
    assert decode(scores)[1:].tolist() == [*range(2, length + 1), 0]


@pytest.mark.parametrize("width", [1, 7, 16, 100])
def test_arc_scores_equal_numpy(kernels, width):
    for seed in range(4):
        parts = projections(np.random.default_rng(seed), 5, width)
        expected = [[triple_score(parts, h, None, d) for d in range(1, 6)] for h in range(6)]
        np.testing.assert_allclose(score_arcs(parts)[:, 1:], expected, atol=1e-5)


def test_tanh_is_exact_to_rounding(kernels):
    x = np.linspace(-12, 12, 2001, dtype=np.float32)[:, None]
    scores = score_arcs(Projections(x, np.zeros_like(x), np.ones(1, np.float32)))
    expected = np.tanh(x[:, 0].astype(float))
    native.apply_tanh(x)
    np.testing.assert_allclose([scores[:, 1], x[:, 0]], [expected] * 2, atol=5e-7)


@pytest.mark.parametrize("columns", [1, 5, 99])
def test_the_best_column_in_a_mask_is_the_first_and_is_allowed(kernels, columns):
    random = np.random.default_rng(columns)
    scores = random.choice(np.float32([np.nan, -np.inf, -1, 0, 2, np.inf]), (200, columns))
    masks, mask_of = random.random((9, columns)) < 0.1, random.integers(9, size=200)
    masks[:, -1] = True
    ranks = np.nan_to_num(scores, nan=-9, neginf=-9, posinf=9)
    expected = np.where(masks[mask_of], ranks, -99).argmax(axis=1)
    assert best_in_mask(scores, masks, mask_of).tolist() == expected.tolist()


@pytest.mark.parametrize("width", [1, 9, 125])
@pytest.mark.parametrize("count", [3, 4])
def test_lstm_step_equals_numpy(kernels, width, count):
    random, rows = np.random.default_rng(width), np.array([4, 0, 2])
    sources = np.array([3, 3, 1])
    inputs, recurrent = floats(random, 5, count * width), floats(random, 3, count * width)
    (cell, hidden), bias = floats(random, 2, 3, width), floats(random, count * width)
    outputs = np.zeros((5, 2 * width), np.float32)
    sums = inputs[sources].astype(float) + recurrent + bias
    *gates, candidate = np.split(sums, count, axis=1)
    write, *forget, show = (1 / (1 + np.exp(-gate)) for gate in gates)
    keep = forget[0] if forget else 1 - write
    expected_cell = write * np.tanh(candidate) + keep * cell
    expected = np.zeros(outputs.shape)
    expected[rows, width:] = show * np.tanh(expected_cell)
    native.lstm_step(inputs, sources, rows, recurrent, bias, cell, hidden, outputs, width)
    np.testing.assert_allclose(cell, expected_cell, atol=2e-6)
    np.testing.assert_allclose(outputs, expected, atol=2e-6)
    np.testing.assert_array_equal(hidden, outputs[rows, width:])


def test_add_rows_skips_missing_rows(kernels):
    table, sums = floats(np.random.default_rng(0), 4, 37), np.ones((2, 37), np.float32)
    native.add_rows(table, np.array([[0, 3, 3], [-1, 2, -1]]), sums)
    np.testing.assert_allclose(sums, [1 + table[0] + 2 * table[3], 1 + table[2]], atol=1e-6)


@pytest.mark.parametrize("length", range(1, 6))
def test_viterbi_finds_the_best_path(length):
    random = np.random.default_rng(length)
    for _ in range(10):
        emissions, transitions = floats(random, length, 3), floats(random, 3, 3)
        paths = np.array(list(itertools.product(range(3), repeat=length)))
        totals = emissions[np.arange(length), paths].sum(axis=1)
        totals += transitions[paths[:, :-1], paths[:, 1:]].sum(axis=1)
        found = np.empty(length, np.int64)
        native.viterbi(emissions, transitions, found)
        assert found.tolist() == paths[totals.argmax()].tolist()


def zeros(*shape):
    return np.zeros(shape, np.float32)


def tiny_lstm_step(source=1, row=0, column=0):
    indices, states = np.array([[source], [row]]), zeros(3, 1, 1)
    native.lstm_step(zeros(2, 4), *indices, zeros(1, 4), zeros(4), *states, column)


@pytest.mark.parametrize(
    "call",
    [
        lambda: native.best_tree(zeros(3, 4), True, 0, np.zeros(3, np.int64)),
        lambda: native.best_tree(np.zeros((3, 3)), True, 0, np.zeros(3, np.int64)),
        lambda: native.best_tree(zeros(3, 3), True, 0, np.zeros(3, np.int32)),
        lambda: native.best_tree(zeros(6, 6)[::2, ::2], True, 0, np.zeros(3, np.int64)),
        lambda: native.best_tree(zeros(0, 0), True, 0, np.zeros(0, np.int64)),
        lambda: score_arcs(Projections(zeros(3, 4), zeros(3, 5), zeros(4))),
        lambda: score_arcs(Projections(zeros(3, 4), zeros(3, 4), zeros(4), None, zeros(3, 4))),
        lambda: sibling_eisner(Projections(zeros(3, 4), zeros(3, 4), zeros(4), zeros(2, 4))),
        lambda: native.add_rows(zeros(2, 3), np.array([[2]]), zeros(1, 3)),
        lambda: native.add_rows(zeros(2, 3), np.array([[-2]]), zeros(1, 3)),
        lambda: tiny_lstm_step(source=2),
        lambda: tiny_lstm_step(row=1),
        lambda: tiny_lstm_step(column=1),
        lambda: best_in_mask(zeros(1, 3), np.ones((2, 3), bool), np.array([2])),
        lambda: native.viterbi(zeros(0, 2), zeros(2, 2), np.zeros(0, np.int64)),
    ],
)
def test_wrong_arrays_are_refused(call):
    with pytest.raises(ValueError):
        call()
    tiny_lstm_step()


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")
def test_a_signal_stops_the_decoding_of_a_long_sentence():
    parts = projections(np.random.default_rng(0), 1000)
    heads = np.full(1001, -7)
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
    with pytest.raises(KeyboardInterrupt):
        arrays = parts.head, parts.sibling, parts.dependent, None, parts.output
        native.sibling_eisner(*arrays, None, None, None, True, heads)
    signal.signal(signal.SIGVTALRM, before)
    assert (heads == -7).all()
