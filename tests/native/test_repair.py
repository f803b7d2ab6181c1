"""The search under UD's rules against enumeration, and on input that is meant to break it."""

import functools
import itertools
import math
from types import SimpleNamespace

import numpy as np
import pytest

from bilstm_parser import decoders
from bilstm_parser.arrays import NONE, NOT_ROOT, Layout
from bilstm_parser.decoders.completion import complete
from bilstm_parser.ud.repair import (
    EFFORT,
    Analysis,
    Constraints,
    LabelScorer,
    Repairer,
    Scores,
)
from bilstm_parser.ud.rulebook import Rulebook
from bilstm_parser.ud.rules import LABELS, RULES, TAGS, label_kind, tag_kind

from support import all_trees, has_crossing_arcs, is_tree

# As in English, an expression may act as another part of speech, but here only as an adverb.
BOOK = Rulebook(tuple(name for name in RULES if name != "advmod-expression-tag"))
WIDTH, BINS = 3, 4
SCHEMES = {
    "arguments": (["nsubj", "csubj", "obj", "conj"], ["NOUN", "PUNCT"]),
    "punctuation": (["punct", "dep", "det"], ["PUNCT", "DET", "NOUN"]),
    "expressions": (["advmod", "fixed", "case", "dep"], ["ADP", "PROPN"]),
    "obliques": (["obl", "cop", "nmod", "goeswith"], ["PRON", "X"]),
}
ALL_OF_UD = [label for label in LABELS[1:] if label != "root"], TAGS[1:]


class Case:
    """A sentence with random scores. The root's label is label 0."""

    def __init__(self, seed, length, scheme, single_root=True, crossing_cost=1.0, scale=1.0):
        random, nodes = np.random.default_rng(seed), length + 1
        labels, tags = ["root", *scheme[0]], scheme[1]

        def normal(*shape):
            return (scale * random.normal(size=shape)).astype(np.float32)

        on_root = np.arange(len(labels)) == 0
        self.vocabulary = SimpleNamespace(
            labels=labels,
            tags=tags,
            single_root=single_root,
            allowed_labels=np.array([~on_root, on_root]),
        )
        self.crossing_cost, self.layout = crossing_cost, Layout(np.array([length]))
        roles = normal(nodes, WIDTH), normal(nodes, WIDTH)
        weights = normal(3 * WIDTH, len(labels)), normal(len(labels)), normal(BINS, len(labels))
        labeller = LabelScorer(*roles, *weights, random.integers(BINS, size=2 * length + 1))
        self.scores = Scores((2 * normal(nodes, nodes),), labeller, 2 * normal(nodes, len(tags)))
        self.kept, *given = np.full((3, nodes), NONE)
        self.given = Constraints(BOOK, *given)

    def label_scores(self, heads, words):
        head, dependent, matrix, bias, distance, bins = self.scores.labeller
        head, dependent = head[heads], dependent[words]
        scores = np.concatenate([head, dependent, head * dependent], axis=-1) @ matrix + bias
        return scores + distance[bins[words - heads + len(bins) // 2]]

    def unruled(self):
        shape = self.vocabulary.single_root, self.crossing_cost
        heads = complete(self.scores.arcs[0], self.kept, *shape)
        scores = self.label_scores(heads[1:], self.layout.word_rows)
        allowed = self.vocabulary.allowed_labels[(heads[1:] == 0).astype(int)]
        labels = np.array([NONE, *decoders.best_allowed(scores, allowed)])
        return Analysis(heads, labels, self.scores.tags.argmax(axis=1), scores)

    def repaired(self, effort=EFFORT, analysis=None):
        analysis = analysis or self.unruled()
        repairer = Repairer(self.vocabulary, self.crossing_cost, effort)
        repairer.repair(analysis, self.layout, self.scores, self.given, self.kept)
        return analysis

    def values(self, heads, labels, tags, crossing):
        """Of analyses as [analysis, word]: arcs, less what labels and tags lose to the best."""
        nodes = np.arange(self.layout.size)
        scores = self.label_scores(*np.meshgrid(nodes, nodes, indexing="ij"))
        allowed = self.vocabulary.allowed_labels[(nodes == 0).astype(int)][:, None]
        scores -= np.where(allowed, scores, -np.inf).max(axis=2, keepdims=True)
        tag_scores = self.scores.tags - self.scores.tags.max(axis=1, keepdims=True)
        words = nodes[1:]
        parts = self.scores.arcs[0][heads, words] + scores[heads, words, labels]
        totals = (parts + tag_scores[words, tags]).sum(axis=1)
        return totals - np.where(crossing, self.crossing_cost, 0)

    def value(self, analysis):
        rows = [column[None, 1:] for column in analysis[:3]]
        return self.values(*rows, has_crossing_arcs(analysis.heads[1:]))[0]

    def breaches(self, analysis):
        rows = [column[None, 1:] for column in analysis[:3]]
        return np.count_nonzero(breaches(self.vocabulary.labels, self.vocabulary.tags, *rows))


def breaches(label_names, tag_names, heads, labels, tags):
    """[analysis, node], from arrays of [analysis, word]."""
    labels = np.array([label_kind(name) for name in label_names])[labels]
    tags = np.array([tag_kind(name) for name in tag_names])[tags]
    columns = [np.pad(column, [(0, 0), (1, 0)]).reshape(-1) for column in (heads, labels, tags)]
    return BOOK.broken(np.full(len(heads), heads.shape[1]), *columns).reshape(len(heads), -1)


@functools.cache
def valid_analyses(scheme, length, single_root):
    label_names, tag_names = SCHEMES[scheme]
    trees = all_trees(length, single_root, False)
    labelled = [
        (place, labels)
        for place, tree in enumerate(trees)
        for labels in itertools.product(
            *(range(1, len(label_names) + 1) if head else [0] for head in tree)
        )
    ]
    taggings = np.array(list(itertools.product(range(len(tag_names)), repeat=length)))
    places, labels = (np.repeat(part, len(taggings), 0) for part in zip(*labelled, strict=True))
    heads, tags = np.array(trees)[places], np.tile(taggings, (len(labelled), 1))
    crossing = np.array([has_crossing_arcs(tree) for tree in trees])[places]
    valid = ~breaches(["root", *label_names], tag_names, heads, labels, tags).any(axis=1)
    return heads[valid], labels[valid], tags[valid], crossing[valid]


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize(
    ("length", "single_root", "crossing_cost"),
    [(2, True, 1), (3, False, 1), (4, True, 0), (4, True, 1), (4, True, math.inf)],
)
def test_the_search_finds_the_best_valid_analysis(scheme, length, single_root, crossing_cost):
    candidates, faulty = valid_analyses(scheme, length, single_root), 0
    for seed in range(60):
        case = Case(seed, length, SCHEMES[scheme], single_root, crossing_cost)
        faulty += case.breaches(case.unruled()) > 0
        found = case.repaired(math.inf)
        assert case.breaches(found) == 0
        assert case.value(found) == pytest.approx(case.values(*candidates).max(), abs=1e-3)
    assert faulty > 15


@pytest.mark.parametrize("scheme", SCHEMES)
def test_given_tags_stay_and_the_rest_is_the_best_that_fits_them(scheme):
    heads, labels, tags, crossing = valid_analyses(scheme, 4, True)
    for seed in range(30):
        case, wanted = Case(seed, 4, SCHEMES[scheme]), tags[seed * len(tags) // 30]
        case.scores.tags[1:3] = 0
        case.given.tags[1:3] = [tag_kind(case.vocabulary.tags[tag]) for tag in wanted[:2]]
        found = case.repaired(math.inf)
        found.tags[1:3] = wanted[:2]
        best = case.values(heads, labels, tags, crossing)[(tags[:, :2] == wanted[:2]).all(axis=1)]
        assert case.breaches(found) == 0
        assert case.value(found) == pytest.approx(best.max(), abs=1e-3)


def test_two_kept_objects_stay_and_the_other_words_obey():
    for seed in range(30):
        case = Case(seed, 7, SCHEMES["arguments"])
        case.kept[1:4] = 0, 1, 1
        case.given.labels[2:4] = label_kind("obj")
        found = case.repaired()
        found.labels[2:4] = case.vocabulary.labels.index("obj")
        assert found.heads[1:4].tolist() == [0, 1, 1]
        assert case.breaches(found) == 1


def test_a_second_subject_is_not_passed_off_as_an_outer_one():
    case = Case(0, 3, (["nsubj", "nsubj:outer", "obj"], ["NOUN"]), scale=0.01)
    case.scores.arcs[0][[3, 3, 0], [1, 2, 3]] = 20
    case.scores.labeller.bias[1:] = 5, 4, 0
    assert case.unruled().labels[1:3].tolist() == [1, 1]
    assert sorted(case.repaired().labels[1:3]) == [1, 3]


def test_a_kept_crossing_arc_does_not_turn_sure_punctuation_into_a_word():
    case = Case(0, 4, SCHEMES["punctuation"], scale=0.1)
    case.kept[1:] = 3, 4, 0, 3
    case.scores.tags[2, 0] = 20
    case.scores.tags[[1, 3, 4], 2] = 20
    found = case.repaired()
    assert (found.heads[2], case.vocabulary.labels[found.labels[2]]) == (4, "punct")


@pytest.mark.parametrize("scheme", [ALL_OF_UD, SCHEMES["punctuation"]])
def test_label_scores_follow_a_word_to_its_new_head(kernels, scheme):
    moved = 0
    for seed in range(10):
        case = Case(seed, 12, scheme)
        found = case.repaired()
        moved += np.count_nonzero(found.heads != case.unruled().heads)
        expected = case.label_scores(found.heads[1:], case.layout.word_rows)
        np.testing.assert_allclose(found.label_scores, expected, atol=1e-4)
    assert moved > 5


@pytest.mark.parametrize("length", [1, 10, 60, 400])
@pytest.mark.parametrize("effort", [0, EFFORT])
def test_little_effort_still_gives_a_valid_tree(length, effort):
    for seed in range(3 + 200 // (length + 5)):
        case = Case(seed, length, ALL_OF_UD, crossing_cost=[0, 2, math.inf][seed % 3])
        found = case.repaired(effort)
        assert is_tree(found.heads[1:].tolist())
        assert case.breaches(found) == 0


def test_a_very_long_sentence_with_wrong_tags_is_repaired_within_the_limit_on_work():
    case = Case(0, 1000, ALL_OF_UD)
    case.given.tags[1:] = np.random.default_rng(0).choice(list(map(tag_kind, TAGS[1:])), 1000)
    found = case.repaired()
    assert is_tree(found.heads[1:].tolist())
    assert not Repairer(case.vocabulary, 1).faults(found, case.layout, case.given).any()


@pytest.mark.parametrize("scheme", ["obliques", "expressions"])
def test_the_search_gets_out_of_its_own_dead_ends(scheme):
    """With so few labels, one restriction often leaves a later breach no remedy."""
    for seed in range(80):
        case = Case(seed, 5 + seed % 40, SCHEMES[scheme], crossing_cost=[0, 2, math.inf][seed % 3])
        assert case.breaches(case.repaired()) == 0


@pytest.mark.parametrize("seed", range(150))
def test_wild_scores_and_demands_still_give_a_tree_with_the_kept_heads(seed):
    random = np.random.default_rng(seed)
    length, single_root = int(random.integers(1, 25)), bool(seed % 2)
    scheme = [ALL_OF_UD, *SCHEMES.values()][seed % 5]
    case = Case(seed, length, scheme, single_root, [0, 2, math.inf][seed % 3])
    tree = decoders.best_tree(random.normal(size=(length + 1, length + 1)), single_root, 0)
    kept = np.where(random.random(length + 1) < 0.3, tree, NONE)
    kept[(tree > 0) & (random.random(length + 1) < 0.1)] = NOT_ROOT
    case.kept[:] = kept
    for given, kinds in ((case.given.labels, LABELS), (case.given.tags, TAGS)):
        chosen = random.random(length + 1) < random.random()
        given[chosen] = random.integers(len(kinds), size=chosen.sum())
    analysis = case.unruled()
    for array in (case.scores.arcs[0], case.scores.tags, *case.scores.labeller[:5], analysis[3]):
        spoilt = random.random(array.shape) < random.choice([0, 0.1, 1])
        array[spoilt] = random.choice([np.nan, np.inf, -np.inf, 3e38, -3e38, 0], spoilt.sum())
    case.repaired([0, EFFORT, 1e5][seed // 50], analysis)
    heads, labels = analysis.heads, analysis.labels
    assert is_tree(heads[1:].tolist(), single_root)
    assert (heads[kept >= 0] == kept[kept >= 0]).all()
    assert (heads[kept == NOT_ROOT] > 0).all()
    assert ((labels[1:] == 0) == (heads[1:] == 0)).all()


@pytest.mark.parametrize(
    ("part", "values", "message"),
    [
        ("heads", [NONE, 2, 1, 0], "not a tree"),
        ("heads", [NONE, 0, 4, 1], "out of range"),
        ("heads", [NONE, 0, NONE, 1], "not a tree"),
        ("labels", [NONE, 0, NONE, 1], "out of range"),
    ],
)
def test_a_malformed_analysis_is_refused(part, values, message):
    case = Case(0, 3, SCHEMES["arguments"])
    case.given.tags[1:] = tag_kind("PUNCT")
    analysis = case.unruled()._replace(**{part: np.array(values)})
    with pytest.raises(ValueError, match=message):
        case.repaired(analysis=analysis)


def test_lengths_must_match_the_rows():
    with pytest.raises(ValueError, match="do not match"):
        BOOK.broken(np.array([2, 2]), *np.zeros((3, 5), np.int64))
