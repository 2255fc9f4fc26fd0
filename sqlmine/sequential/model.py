"""What the readers give GSP, and what it gives the tables."""

from dataclasses import dataclass

from sqlmine.engine.observer import Level
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.inputs.lines import Reading
from sqlmine.options.sequences import COUNTINGS

MOST = 2**63 - 1  # The greatest count, at which counting stops.
COBJ, CWIN, CMINWIN, CDIST_O, CDIST = range(len(COUNTINGS))


@dataclass(frozen=True)
class TimeLimits:
    """The time limits in ticks, the whole numbers that stand for times."""

    min_gap: int
    max_gap: int | None
    max_span: int | None
    window: int
    step: int
    contiguous: bool
    counting: str
    unit: int  # The ticks in a day or, if the times are numbers, in 1.


@dataclass(frozen=True)
class Events:
    """Objects, times and items as whole numbers. An item has a code for each segment it is in."""

    # object, time and code, in that order. A row may repeat. If rules are wanted, the lines of
    # rare items are there too, with the code -1. `place` is there for `contiguous`, and `moment`
    # where `time` is only a rank.
    rows: Sql
    # segment (from 0), item, line_count, is_included, code (from 0; NULL if it cannot be frequent).
    items: Table
    segments: Sql  # segment, segment_1 and so on, object_count, total.
    segment_types: list[str]
    names: Sql  # item, text, label.
    has_include: bool
    limits: TimeLimits
    totals: list[int]  # By segment: what `support` divides by.
    floors: list[int]  # By segment: the threshold or, under `top`, the least that it may be.
    count: int  # N.
    has_dates: bool  # If not, the times are numbers.
    item_count: int
    item_type: str
    carried: Sql  # A row per object: its number as `basket`, own_segment, carried_1 and so on.
    reading: Reading


@dataclass(frozen=True)
class SequenceGoal:
    """What GSP is to find."""

    min_counts: list[int]  # By segment.
    top: int | None  # Raise those until a segment has at most so many of two or more items.
    limit: int  # More sequences than this are an error.
    max_size: int
    counts_can_grow: bool  # Whether a sequence may outcount one of its contiguous subsequences.
    is_downward_closed: bool  # Whether every subsequence of a frequent sequence is frequent.


@dataclass(frozen=True)
class Sequences:
    rows: Name | Sql  # segment, codes, size, count, antecedent_count, consequent_count.
    row_count: int
    longest: int  # The most items in one of them, or 0.
    min_counts: list[int]  # By segment.
    levels: list[Level]


@dataclass(frozen=True)
class SequenceRules:
    rows: Sql  # Those of `Sequences.rows` that give a confident rule.
    shortlist: Sql  # rank, and the same columns.
    shortlist_length: int
    measures: Table  # codes, and the columns from `occasions` on. Rules of two elements only.
