import numpy as np
import pytest

from bilstm_parser import native


def random_problem(random):
    kinds, length, cell_count = random.integers(1, 9, 3)
    attributes = random.choice([0, 1, -(2**63), 2**63 - 1], (kinds, length))
    paragraphs = np.cumsum(random.random(length) < 0.3)
    cells = np.stack([random.integers(0, kinds, cell_count), random.integers(-9, 9, cell_count)], 1)
    templates = random.integers(-1, cell_count, (random.integers(0, 6), 4))
    return [attributes, paragraphs, cells, templates, random.integers(0, length, 12)]


def slots_of(problem, slot_count):
    slots = np.full((len(problem[4]), len(problem[3])), -1, np.int32)
    native.feature_slots(*problem, slot_count, slots)
    return slots


def test_two_positions_share_a_slot_just_where_the_cells_hold_the_same():
    random = np.random.default_rng(0)
    for _ in range(300):
        problem = attributes, paragraphs, cells, templates, positions = random_problem(random)
        for template, slots in zip(templates, slots_of(problem, 2**31 - 1).T, strict=True):
            values = [
                tuple(
                    attributes[kind, at + offset]
                    if 0 <= at + offset < len(paragraphs)
                    and paragraphs[at + offset] == paragraphs[at]
                    else None
                    for kind, offset in cells[template[template >= 0]]
                )
                for at in positions
            ]
            assert len(set(values)) == len(set(slots)) == len(set(zip(values, slots, strict=True)))


def test_sums_add_the_weights_of_the_slots():
    random = np.random.default_rng(1)
    for _ in range(300):
        problem = random_problem(random)
        weights = random.integers(-128, 128, random.integers(1, 50), np.int8)
        sums = np.zeros(len(problem[4]), np.int64)
        native.feature_sums(*problem, weights, sums)
        assert (sums == weights[slots_of(problem, len(weights))].sum(1)).all()


@pytest.mark.parametrize("wrong", [-(2**63), -257, 257, 2**63 - 1])
@pytest.mark.parametrize("argument", [2, 3, 4])
def test_an_index_out_of_range_is_refused(argument, wrong):
    random = np.random.default_rng(2)
    for _ in range(30):
        problem = random_problem(random)
        if problem[argument].size:
            problem[argument].flat[random.integers(problem[argument].size)] = wrong
            with pytest.raises(ValueError):
                slots_of(problem, 7)


def test_wrong_sizes_are_refused():
    problem = random_problem(np.random.default_rng(3))
    with pytest.raises(ValueError, match="slots"):
        native.feature_sums(*problem, np.zeros(0, np.int8), np.zeros(12, np.int64))
    with pytest.raises(ValueError, match="sums"):
        native.feature_sums(*problem, np.zeros(1, np.int8), np.zeros(11, np.int64))
    with pytest.raises(ValueError, match="paragraphs"):
        slots_of([problem[0], problem[1][1:], *problem[2:]], 7)
    with pytest.raises(ValueError, match="too many"):
        slots_of([*problem[:2], np.zeros((257, 2), np.int64), *problem[3:]], 7)
