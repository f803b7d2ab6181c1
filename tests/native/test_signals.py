"""Long calls in C let a signal through."""

import signal
import time

import numpy as np
import pytest
from native.test_repair import ALL_OF_UD, Case

from bilstm_parser import native

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs interval timers")


def zeros(*shape):
    return np.zeros(shape, np.float32)


def repair():
    case = Case(0, 400, ALL_OF_UD)
    analysis = case.unruled()
    return lambda: case.repaired(1e8, analysis)


def sibling_eisner():
    parts, heads = zeros(300, 2000), np.zeros(300, np.int64)
    arguments = parts, parts, parts, None, zeros(2000), None, None, None, True, heads
    return lambda: native.sibling_eisner(*arguments)


def score_arcs():
    parts = zeros(2000, 4000)
    return lambda: native.score_arcs(parts, parts, None, zeros(4000), zeros(2000, 2000))


def viterbi():
    return lambda: native.viterbi(zeros(8000, 2000), zeros(2000, 2000), np.zeros(8000, np.int64))


@pytest.mark.parametrize("prepare", [repair, sibling_eisner, score_arcs, viterbi])
def test_a_call_of_many_seconds_stops_within_one(prepare):
    """The timer and the clock both count processor time, so a busy machine changes nothing."""
    call = prepare()
    usual = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    started = time.thread_time()
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, usual)
    assert time.thread_time() - started < 1
