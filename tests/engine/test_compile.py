"""A kernel does the same as plain Python and compiled, and knows when to hand over."""

import numpy as np
import pytest

from sqlmine.engine import loops
from sqlmine.engine.compile import helper, kernel, lowest_bit, popcount, prefetch


@helper
def _bits(word):
    return 100 * popcount(word) + lowest_bit(word)


@kernel
def _use_instructions(words, figures):
    for row in range(len(words)):
        prefetch(words, row)
        figures[row] = _bits(words[row])


@pytest.mark.parametrize("steps", [1, 0], ids=["plain", "compiled"])
def test_the_instructions_do_what_their_bodies_say(steps):
    words, figures = np.array([0, 12, 2**63], np.uint64), np.zeros(3, np.int64)
    with loops.interpreting(steps):
        _use_instructions(words, figures)
    assert figures.tolist() == [64, 202, 163]
    assert steps or loops.is_loaded(__name__)


def test_the_handover_comes_once_when_the_steps_are_used_up():
    handovers, states = [], []
    with loops.interpreting(10, lambda: handovers.append(len(states))):
        for _ in range(4):
            loops.expect(4)
            states.append(loops.is_interpreting())
    assert (states, handovers) == ([True, True, False, False], [2])
