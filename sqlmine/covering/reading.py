"""The options that read a source as the mined one was read."""

import os
from collections.abc import Iterator, Sized
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from sqlmine.covering.patterns import Patterns
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError
from sqlmine.inputs.roles import Carry
from sqlmine.inputs.source import describe
from sqlmine.offers.stored import StoredRules, as_mined
from sqlmine.options.inputs import BasketOptions
from sqlmine.options.matches import MatchesOptions
from sqlmine.options.sequences import DURATIONS, SequenceOptions

# These fit the mined source alone. The first leave out baskets, and so are named in a note.
_FILTERS = ("where", "max_width", "target")
_DOUBTS = ("totals", "blank_keys", "order_fields", "order_key", "date_format", "decimal")
_LAYOUT = ("shape", "separator")
_FOR_BASKETS = ("basket", "max_width", "taxonomy", "target", "kinds", "bins", "missing")
_FOR_OBJECTS = ("object", "time")
_MEANING_OF_A_SEQUENCE = (*DURATIONS, "contiguous", "counting", "exclude", "by")


def applicable(patterns: Patterns, options: MatchesOptions) -> MatchesOptions:
    """The options, less those for baskets if these are sequences, and the reverse.

    A jobs file may share the keys of both kinds. With only the wrong kind's, this is a mistake.
    """
    key, others = ("object", _FOR_BASKETS) if patterns.are_sequences else ("basket", _FOR_OBJECTS)
    for name in others:
        if getattr(options, name) is not None and not getattr(options, key):
            raise InputError(
                f"`{name}` does not apply to {patterns.stored.table.title}, whose source is read "
                f"by `{key}`. Leave it out, or name another table as `patterns`."
            )
    if options.shape:
        own = SequenceOptions if patterns.are_sequences else BasketOptions
        own.declared()["shape"].parse(options.shape)
    left_out: dict[str, Any] = dict.fromkeys(others)
    return replace(options, **left_out)


def reading_options(
    work: Workspace, source: object, options: MatchesOptions, stored: StoredRules
) -> MatchesOptions:
    """`as_mined` and, for the mined source itself, all else that its counts depend on."""
    options = as_mined(source, options, stored)
    if not _is_mined(source, stored):
        return options
    inherited = stored.inherited(options, (*_FILTERS, *_DOUBTS, *_LAYOUT))
    if filters := [f"`{name}` {inherited[name]}" for name in _FILTERS if name in inherited]:
        work.notes.append(f"The source is the mined one, so it was read with {'; '.join(filters)}.")
    return replace(options, **inherited)


@contextmanager
def explaining_where(given: MatchesOptions, used: MatchesOptions) -> Iterator[None]:
    """Around reading the source. The mined `where` may be in the SQL of another database."""
    try:
        yield
    except InputError as error:
        if used.where == given.where:
            raise
        raise InputError(
            f"{error}\nThe source is named as the mined one, so it was read with its `where`: "
            f"{used.where}\nGive `where` another condition, or true for every row."
        ) from None


def _is_mined(source: object, stored: StoredRules) -> bool:
    """Whether it has the mined source's name or, as a frame has none, its type and length."""
    run = stored.table.run
    if not run or run.source != describe(source):
        return False
    if isinstance(source, str | os.PathLike):
        return source != "-"
    return isinstance(source, Sized) and len(source) == run.rows_read


def carried(source: object, options: MatchesOptions, stored: StoredRules) -> list[Carry]:
    """The columns that are no items: the segments first, and the target last."""
    carry = [("by", column, False) for column in stored.table.segments]
    mined = stored.options
    if not options.item and _is_mined(source, stored):  # Else they might be read as items.
        carry += [("within", column, False) for column in mined.get("within", ())]
        carry += [
            (use, mined[use], use == "value") for use in ("customer", "value") if use in mined
        ]
    return carry + ([("target", options.target, False)] if options.target else [])


def sequence_options(options: MatchesOptions, stored: StoredRules) -> SequenceOptions:
    """To read every event, under the time limits that the sequences were mined with."""
    if not stored.table.run:
        raise InputError(
            f"The run that wrote {stored.table.title} has left the log, and its time limits with "
            "it. Mine the sequences again."
        )
    mined = {name: stored.options.get(name) for name in _MEANING_OF_A_SEQUENCE}
    limits = SequenceOptions.parse(mined)
    shared = options.declared().keys() & SequenceOptions.declared().keys()
    given = {name: getattr(options, name) for name in shared}
    return replace(limits, **given, min_count=1, columns=("count",))
