"""Bitmaps of the 64 commonest items, as in SPAM. Most long patterns are made of those alone.

Each of these items has a slot, from 0 to 63.
"""

from typing import NamedTuple

import numpy as np

from sqlmine.engine.arrays import Array
from sqlmine.engine.compile import (
    Int8s,
    Int32Rows,
    UInt32s,
    UInt64Rows,
    UInt64s,
    allocating,
    helper,
    kernel,
    lowest_bit,
)

WORD = 64


class Bits(NamedTuple):
    slots: Int8s  # By item: its slot, or -1.
    events: UInt64Rows  # By slot: a bit for each event, set where the item is that one.
    # By event, where cobj can use it: a bit for each slot that can come next. Row 0 has those in
    # the same element, and row 1 those in a new one.
    ahead: UInt64Rows


@kernel
@allocating
def event_bits(items: UInt32s, slots: Int8s) -> UInt64Rows:
    """`Bits.events`."""
    words = np.zeros((WORD + 1, len(items) // WORD + 2), np.uint64)  # The last row takes the rest.
    for event in range(len(items)):
        words[slots[items[event]], event >> 6] |= _bit(event & 63)
    return words


@kernel
@allocating
def fill_ahead(
    items: UInt32s, slots: Int8s, reach: Int32Rows, start: int, end: int, ahead: UInt64s
) -> None:
    """A row of `Bits.ahead`: the slots of the events between two columns of `reach`."""
    inside = np.zeros(WORD + 1, np.int64)
    union, low, high = np.uint64(0), 0, 0
    for event in range(len(ahead)):
        while high < reach[event, end]:
            slot = slots[items[high]]
            inside[slot] += 1
            union |= _bit(slot & 63) * np.uint64(slot >= 0)
            high += 1
        while low < min(high, reach[event, start]):
            slot = slots[items[low]]
            inside[slot] -= 1
            union ^= _bit(slot & 63) * np.uint64((slot >= 0) & (inside[slot] == 0))
            low += 1
        ahead[event] = union


@helper
def all_common(bits: Bits, items: Array) -> bool:
    for item in items:  # noqa: SIM110 (numba has no generator expressions.)
        if bits.slots[item] < 0:
            return False
    return True


@helper
def count_words(words: Array, slot: int) -> int:
    """How many of the words have this slot's bit."""
    bit, count = _bit(slot), 0
    for row in range(len(words)):
        count += int((words[row] & bit) != 0)
    return count


@helper
@allocating
def extend_by_bits(
    bits: Bits, stretches: Array, wanted: Array, room: int, once: Array
) -> tuple[Array, Array]:
    """As `ends.extend`, an item at a time, taking 64 events of a stretch at once."""
    ends = np.empty((room, 3), np.int64)
    offsets, rows = np.zeros(len(wanted) + 1, np.int64), np.uint32(0)
    for place in range(len(wanted)):
        words, first_only = bits.events[bits.slots[wanted[place]]], once[place + 1]
        for row in range(len(stretches)):
            begin, end = stretches[row, 0], stretches[row, 1]
            while True:
                at, shift = np.uint32(begin >> 6), np.uint64(begin & 63)
                word = words[at] >> shift | words[at + 1] << np.uint64(1) << (np.uint64(63) - shift)
                while True:  # Written without asking first, since whether it is there is a toss-up.
                    event = begin + lowest_bit(word)
                    is_hit = event < min(end, begin + WORD)
                    ends[rows, 0] = event
                    ends[rows, 1], ends[rows, 2] = stretches[row, 2], stretches[row, 3]
                    rows = np.uint32(rows + is_hit)
                    if first_only or not is_hit:
                        break
                    word &= word - np.uint64(1)
                begin += WORD
                if begin >= end or (first_only and is_hit):
                    break
        offsets[place + 1] = rows
    return ends, offsets


@helper
def _bit(position: int) -> np.uint64:
    return np.uint64(1) << np.uint64(position)
