"""Values go in and out of machine code as they would with plain Python."""

import resource
from typing import NamedTuple

import numpy as np
import pytest

from sqlmine.engine.compile import (
    Int64Rows,
    Int64s,
    UInt64s,
    allocating,
    helper,
    kernel,
    lowest_bit,
    popcount,
    prefetch,
)


@helper
def _bits(word):
    return 100 * popcount(word) + lowest_bit(word)


@kernel
def _use_instructions(words: UInt64s, figures: Int64s) -> None:
    for row in range(len(words)):
        prefetch(words, row)
        figures[row] = _bits(words[row])


class Shape(NamedTuple):
    is_negative: bool
    share: float
    rows: int


@kernel
@allocating
def _make(shape: Shape) -> tuple[Int64Rows, float, int]:
    """The rows pass through a list that grows, and whose elements hold memory."""
    rows = [np.full(1000, row, np.int64) for row in range(min(shape.rows, 1))]
    made = np.empty((shape.rows, 1000), np.int64)
    for row in range(shape.rows):
        rows.append(np.full(1000, row + 1, np.int64))
        for column in range(1000):
            made[row, column] = rows[row][column]
    return made[1:], shape.share / 2, -shape.rows if shape.is_negative else shape.rows


@pytest.mark.parametrize("run", [_use_instructions, _use_instructions.__wrapped__])
def test_the_instructions_do_what_their_bodies_say(run):
    words, figures = np.array([0, 12, 2**63], np.uint64), np.zeros(3, np.int64)
    run(words, figures)
    assert figures.tolist() == [64, 202, 163]


def test_arrays_and_numbers_come_back():
    made, *numbers = _make(Shape(True, 0.5, np.int32(40)))
    assert np.array_equal(made, np.arange(1, 40)[:, None].repeat(1000, axis=1))
    assert numbers == [0.25, -40]
    assert _make(Shape(False, 0, 0))[0].shape == (0, 1000)


def test_memory_is_freed_but_not_while_a_view_holds_it():
    view = _make(Shape(False, 0, 500))[0][-1]
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    for _ in range(before // 4000 + 100):  # Either leak, of 4,000 kB a call, would pass the peak.
        _make(Shape(False, 0, 500))[0].fill(0)
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < before + 50_000
    assert set(view) == {499}


def test_a_want_of_memory_is_raised():
    with pytest.raises(MemoryError):
        _make(Shape(False, 0, 2**47))


@pytest.mark.parametrize(
    "figures", [np.zeros(3, np.int32), np.zeros(6, np.int64)[::2], np.zeros((3, 1), np.int64)]
)
def test_an_array_of_another_kind_never_reaches_the_code(figures):
    with pytest.raises(TypeError, match="figures of _use_instructions"):
        _use_instructions(np.zeros(3, np.uint64), figures)
    assert not figures.any()


def test_a_number_is_not_cut_to_64_bits():
    with pytest.raises(OverflowError, match="rows of _make"):
        _make(Shape(False, 0, 2**64 + 1))
