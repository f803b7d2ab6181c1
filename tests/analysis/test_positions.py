"""Positions and relations on worked examples. A dash is a node in no group."""

import numpy as np

from bilstm_parser.analysis import positions
from bilstm_parser.arrays import Layout
from bilstm_parser.transitions.arc_hybrid import ArcHybrid
from bilstm_parser.transitions.arc_standard import ArcStandard
from bilstm_parser.transitions.system import LEFT, RIGHT, SHIFT, SWAP

# A hearing is scheduled on the issue today .
HEARING = np.array([-1, 2, 3, 0, 3, 2, 7, 5, 4, 3])


def text(names):
    return " ".join(name or "-" for name in names)


def after(moves, length, system=None):
    system = system or ArcStandard(1, single_root=True, swap=True, root_last=False)
    states = system.initial(Layout(np.array([length])))
    for move in moves:
        assert system.legal(states)[0, move]
        system.apply(states, system.action(np.array([move]), np.array([0])))
    return text(positions.configuration_positions(states)[0])


def test_configurations_around_a_swap():
    moves = [SHIFT, SHIFT, LEFT, SHIFT, SHIFT, SHIFT, SHIFT, SHIFT, LEFT]
    assert after([], 9) == "s0 b0 b1 b2 b3 b4 b5 b6 b7 b8"
    assert after(moves, 9) == "s5 s4L s4 s3 s2 s1 s0L s0 b0 b1"
    moves += [RIGHT]  # "the" is now a grandchild
    assert after(moves, 9) == "s4 s3L s3 s2 s1 s0 - s0R b0 b1"
    moves += [SWAP, SWAP]
    assert after(moves, 9) == "s2 s1L s1 b0 b1 s0 - s0R b2 b3"
    moves += [RIGHT]
    assert after(moves, 9) == "s1 s0L s0 b0 b1 s0R - - b2 b3"


def test_a_swapped_word_takes_its_dependents_to_the_buffer():
    assert after([SHIFT, SHIFT, LEFT, SHIFT, RIGHT, SHIFT, SWAP], 5) == "s1 b0L b0 b0R s0 b1"


def test_only_the_outermost_dependent_of_each_side_is_plain():
    moves = [SHIFT] * 4 + [LEFT] * 3 + [SHIFT, RIGHT] * 2
    assert after(moves, 6) == "s1 s0L s0L~ s0L~ s0 s0R~ s0R"


def test_positions_go_as_deep_as_the_stack():
    assert after([SHIFT, SHIFT, LEFT] + [SHIFT] * 11, 13).startswith("s12 s11L s11 s10 ")


def test_arc_hybrid_has_root_at_the_end_of_the_buffer():
    assert after([SHIFT, LEFT], 3, ArcHybrid(1, single_root=True)) == "b2 b0L b0 b1"


def test_positions_around_an_arc():
    def layers(word):
        return [text(layer[word - 1]) for layer in positions.arc_positions(HEARING)]

    assert layers(5) == [
        "- s h g - d - c - -",
        "- - - - h±2 - h±4 - h±6 h±7",
        "- - - - d±1 - d±1 - d±3 d±4",
    ]
    assert layers(3)[0] == "h - c d c - - - - c"
    assert layers(4)[0] == "g - s h d - - - c s"


def test_relations_and_signed_distances():
    assert positions.relations(HEARING)[4].tolist() == [
        *("", "sibling 4", "head 3", "grandparent 2", "other 1"),
        *("other 0", "other -1", "child -2", "other -3", "other -4"),
    ]


def test_far_words_are_pooled():
    names = positions.relations(np.array([-1, 0] + [1] * 19))
    assert names[0, 15:].tolist() == ["child -14"] + ["child -15"] * 5
    assert names[19, :3].tolist() == ["", "head 15", "sibling 15"]
