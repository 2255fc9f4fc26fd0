"""NAME_drivers and NAME_top_drivers."""

from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared
from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import counted
from sqlmine.frequent.population import Population
from sqlmine.frequent.segments import segment_columns
from sqlmine.frequent.tables import described, listed
from sqlmine.options.drivers import ExplainOptions

_WITH_VALUE = ("test_value", "control_value", "largest_value", "unexpected", "unexpected_p_value")


def columns(options: ExplainOptions) -> dict[str, dict[str, str]]:
    """The tables that these options write, each with its columns."""
    every = declared("drivers")["columns"]
    own = {name: every[name] for name in every if options.value or name not in _WITH_VALUE}
    written = {"drivers": own, "top_drivers": declared("top_drivers")["columns"] | own}
    segment_columns(options.by, {*every, "rank"})
    return written | ({"segments": declared("segments")["columns"]} if options.by else {})


def outputs(
    work: Workspace, population: Population, found: Table, options: ExplainOptions
) -> list[Output]:
    """Their queries give `segment`, for `finished`."""
    dictionary = work.table(
        "frequent/tables.dictionary",
        vocabulary=population.vocabulary,
        singles=subquery("drivers/tables.uncounted", vocabulary=population.vocabulary),
        baskets=population.baskets,
        segments=population.segments,
    )
    values = {"found": found, "described": described(found, listed(work, dictionary))}
    queries = {
        "drivers": subquery("drivers/tables.drivers", place="position", **values),
        "top_drivers": subquery("drivers/tables.drivers", place="rank", **values),
    }
    if options.value:
        for label, largest, change in work.run(
            "drivers/tables.lopsided", drivers=queries["top_drivers"]
        ):
            work.notes.append(
                f"{label} has {largest:,.2f} in one basket, beside its unexpected {change:,.2f}. "
                "If that order is a mistake, or was returned, leave it out with `where`."
            )
    if segments := population.segments:
        queries["segments"] = subquery(
            "frequent/tables.segments", segments=segments.table, thresholds=population.floors
        )
    return [Output(kind, queries[kind], own) for kind, own in columns(options).items()]


def remark(work: Workspace, found: Table, options: ExplainOptions) -> None:
    """Say why a table is empty."""
    if not found.row_count:
        allowed = " that `include` names" if options.include else ""
        leaving = ", and leaves some `value` on the control side" if options.value else ""
        work.notes.append(
            f"There are no drivers: no item{allowed} is in {counted(options.min_count, 'basket')}"
            f"{' of one segment' * bool(options.by)}{leaving}. Try a lower `min_count`."
        )
    elif not work.value("drivers/tables.shortlist_length", found=found):
        further = " To look further, raise `top` or `min_count`, or lower `max_size`."
        work.notes.append(
            "No driver stands out from chance, so the shortlist is empty."
            + further * (found.row_count >= options.top)
        )
