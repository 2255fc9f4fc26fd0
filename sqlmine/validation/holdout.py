"""`holdout`: setting baskets aside before mining, and validating the result on them."""

import math
from dataclasses import replace

from sqlmine.catalog.display import noted_unit
from sqlmine.catalog.publish import Output
from sqlmine.catalog.runlog import Run
from sqlmine.catalog.stored import StoredTable
from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, counted
from sqlmine.frequent.population import carried
from sqlmine.frequent.segments import distinct_keys
from sqlmine.inputs.baskets import Baskets
from sqlmine.inputs.table import is_number
from sqlmine.offers.stored import ITEMS_OF, RANKS_OF, StoredRules
from sqlmine.options.holdout import DEFAULT_OFFERS, RANDOM
from sqlmine.options.rules import RuleOptions
from sqlmine.validation.pipeline import validated
from sqlmine.validation.sample import prepare_sample

_SAY_WHEN = f"Give `holdout_by`: a column of dates or numbers that does, or {RANDOM}."


def hold_out(
    work: Workspace, baskets: Baskets, options: RuleOptions
) -> tuple[Baskets, Baskets | None]:
    """The baskets to mine, and any to hold out. Baskets of one time stay on one side."""
    if not (share := options.holdout):
        return baskets, None
    if not baskets.count:
        return baskets, baskets
    placed, what = _placed(work, baskets, options)
    wanted = math.floor(share * baskets.count + 0.5)
    sides = work.table("validation/holdout.sides", placed=placed, wanted=wanted)
    held, first = work.row("validation/holdout.held", sides=sides)
    is_split = 0 < distinct_keys(work, baskets.reading, len(options.by or ())) < baskets.count
    of_all = f"of the {counted(baskets.count, 'basket-segment pair' if is_split else 'basket')}"
    if held in (0, baskets.count):
        if held == wanted or not wanted:
            fix = f"{'Lower' if held else 'Raise'} it, or mine more baskets."
        else:
            cause = f'From "{first}" on, {what} takes in them all' if held else f"{what} is empty"
            fix = f"{cause}, so it does not say which are the latest. {_SAY_WHEN}"
        raise InputError(
            f"`holdout` {float(share):g} leaves none {of_all} to "
            f"{'mine' if held else 'validate on'}. {fix}"
        )
    which = f"the latest by {what}, from {first} on" if what else "at random"
    work.notes.append(f"Held out {held:,} {of_all}: {which}.")
    parts = _part(work, baskets, sides, is_held=False), _part(work, baskets, sides, is_held=True)
    work.release(baskets.lines, baskets.carried, sides)
    return parts


def _placed(work: Workspace, baskets: Baskets, options: RuleOptions) -> tuple[Sql, str | None]:
    """The baskets' keys with a `place` that is highest for those to hold out, and its title."""
    keys = baskets.reading.keys
    own = baskets.reading.key_columns[: len(options.basket or ()) or 1]  # Those of `by` follow.
    if options.holdout_by == RANDOM:
        seed = options.seed or 0
        return subquery("validation/holdout.at_random", keys=keys, columns=own, seed=seed), None
    if time := carried(options, "holdout_by"):
        placed = subquery("validation/holdout.by_time", keys=keys, lines=baskets.carried, time=time)
        return placed, f'"{options.holdout_by}"'
    (title, kind), *others = own
    if others:
        raise InputError(
            f"A `basket` of several columns does not say which baskets are the latest. {_SAY_WHEN}"
        )
    is_serial = not (is_number(kind) or kind.startswith(("DATE", "TIMESTAMP")))
    if is_serial and (stray := work.value("validation/holdout.stray_key", keys=keys)):
        raise InputError(
            f'"{title}" holds keys such as "{stray:.60}", which are not numbered in one series, so '
            f"it does not say which baskets are the latest. {_SAY_WHEN}"
        )
    return subquery("validation/holdout.by_key", keys=keys, is_serial=is_serial), f'"{title}"'


def _part(work: Workspace, baskets: Baskets, sides: Table, *, is_held: bool) -> Baskets:
    """One side's baskets, with their items ranked as if the source held no others."""
    keys = work.table("validation/holdout.keys", sides=sides, is_held=is_held)
    ranks = work.table("validation/holdout.ranks", lines=baskets.lines, keys=keys)

    def lines(table: Table) -> Table:
        return work.table("validation/holdout.lines", lines=table, keys=keys, ranks=ranks)

    labels = baskets.labels
    return replace(
        baskets,
        lines=lines(baskets.lines),
        items=work.table("validation/holdout.items", items=baskets.items, ranks=ranks),
        labels=labels and work.table("validation/holdout.labels", labels=labels, ranks=ranks),
        count=keys.row_count,
        carried=baskets.carried and lines(baskets.carried),
        reading=replace(baskets.reading, keys=subquery("engine/tables.select", relation=keys)),
    )


def with_validation(
    work: Workspace, outputs: list[Output], held: Baskets | None, run: Run, options: RuleOptions
) -> list[Output]:
    """A result's tables, the main one first, and the two that any held-out baskets add."""
    if not held:
        return outputs

    def as_stored(output: Output) -> StoredTable:
        table = work.table("validation/holdout.as_written", output=output)
        return StoredTable(output.kind, table, "", work.columns(table), {}, run.run_id, run)

    kind = outputs[0].kind
    needed = (kind, ITEMS_OF[kind], RANKS_OF[kind])
    tables = {output.kind: as_stored(output) for output in outputs if output.kind in needed}
    stored = StoredRules(*(tables[each] for each in needed))
    work.notes.append(f"Validated on the {counted(held.count, noted_unit(work.notes))} held out:")
    sample = prepare_sample(work, stored, held, options)
    return outputs + validated(work, stored, sample, options, DEFAULT_OFFERS)
