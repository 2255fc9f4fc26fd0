"""What the command says: text made fit for a terminal, and the summary of a run."""

import json
import re

import click

from sqlmine.catalog.display import unit
from sqlmine.catalog.publish import UNCHANGED
from sqlmine.catalog.result import Result
from sqlmine.databases.address import title_of
from sqlmine.errors import counted
from sqlmine.verbs import VERBS

# Control characters, and those that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_OTHER_FLAGS = ("limit", "format", "order_by", "to", "output")  # No verb declares these.


def inert(text: str) -> str:
    """Users' text with anything that a terminal would act on spelled out."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def say(message: str, *, err: bool = True) -> None:
    click.echo("\n".join(map(inert, message.split("\n"))), err=err)


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def with_flags(message: str) -> str:
    """A message, with each `option` as its flag."""

    def is_option(word: str) -> bool:
        return word in _OTHER_FLAGS or any(word in v.options.declared() for v in VERBS.values())

    return re.sub(r"`(\w+)`", lambda m: flag(m[1]) if is_option(m[1]) else m[0], message)


def summary(result: Result, database: str) -> list[str]:
    run, database = result.run, title_of(database)
    lines = []
    if run.basket_count is not None:
        n, items = counted(run.basket_count, unit(run)), counted(run.item_count or 0, "item")
        lines.append(f"N = {n}, {items}, from {counted(run.rows_read or 0, 'row')}.")
    lines += [f"Skipped {counted(rows, 'row')} {why}." for why, rows in run.skipped.items()]
    options = json.loads(run.options)
    is_share_of_n = "by" not in options and options.get("counting", "cobj") == "cobj"
    if run.min_count and run.basket_count and is_share_of_n:
        support = 100 * run.min_count / run.basket_count
        lines.append(f"Threshold: a count of {run.min_count:,}, a support of {support:.3g}%.")
    lines += run.notes
    tables = ", ".join(
        result._titles.get(kind, ".".join(table.parts[1:]).removeprefix("main."))
        + (f" ({run.row_counts[kind]:,})" if kind in run.row_counts else "")
        for kind, table in result.tables.items()
    )
    if UNCHANGED in run.notes:
        return [*lines, f"Checked {tables} in {database} in {run.seconds:.1f} s."]
    by = f" by {run.algorithm}" if run.algorithm else ""
    lines.append(f"Wrote {tables} to {database} in {run.seconds:.1f} s{by}.")
    return lines
