"""NAME_changes: a run's rules beside those that they replace, and which of them really moved."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from sqlmine.catalog import comparable, runlog
from sqlmine.catalog.destination import Destination
from sqlmine.catalog.runlog import Run
from sqlmine.catalog.schema import declared, leading_columns
from sqlmine.engine.quoting import Name, Sql, Table, folded
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import counted

KIND, RULES = "changes", "rules"  # The kind of table written here, and the one that it compares.
_BESIDE = ("segments", "items", "itemsets")  # The tables that a comparison reads, beside the rules.
COMPARED = (RULES, *_BESIDE)
_LEVEL = 0.05  # The chance of any false `change` in a run.

# Takes distinct rows of segment and items, and adds their count in this run's baskets. A set with
# an item that the baskets lack counts 0 if the second argument is true, and otherwise has no row.
Recount = Callable[[Table, bool], Sql]


@dataclass(frozen=True)
class _Side:
    """One of the two runs. sql/catalog/changes.sql describes the relations."""

    run: Run | None  # None if it is not in the log.
    kinds: set[str]  # Which of `_BESIDE` it wrote.
    segments: dict[str, str]  # The columns that lead its tables, by folded name, with their types.
    spelled: dict[str, str]  # Their names, by folded name.
    rules: Name | Sql
    sizes: Name | Sql
    counts: Name | Sql
    is_estimate: bool


class Comparison:
    """Sets the old run's figures aside, so it must be made before its tables are replaced."""

    def __init__(self, work: Workspace, destination: Destination) -> None:
        self._work, self._destination = work, destination
        run_id = self._old_run_id = destination.writer(RULES)
        rules = destination.table(RULES)
        types = work.columns(rules) if run_id else {}
        if run_id and "rule_id" not in types:
            work.notes.append("The run before kept no rule_id in `columns`, so every rule is new.")
            types = {}
        self._has_old_rules = bool(types)
        run = runlog.read(work, destination, [run_id]).get(run_id) if run_id else None
        beside = {
            kind: destination.table(kind)
            for kind in _BESIDE
            if types and destination.writer(kind) == run_id
        }
        self._old = _side(work.table, run, rules, types, beside)

    def against(
        self, rules: Name | Sql, run: Run, recount: Recount | None
    ) -> tuple[Sql, dict[str, str]]:
        """The query of NAME_changes, and its columns with their comments."""
        work, old, own = self._work, self._old, declared(KIND)["columns"]
        beside = {kind: self._destination.table(kind) for kind in _BESIDE if kind in run.row_counts}
        new = _side(subquery, run, rules, work.columns(rules), beside)
        spelled = new.spelled | old.spelled | new.spelled  # The new run's order and spelling.
        segments = {f"segment_{k}" if k in own else column: k for k, column in spelled.items()}
        paired = work.table(
            "catalog/paired_rules",
            segments=list(spelled),
            runs={"new": new, "old": old},
            counted={"old": _new_then(old, new), "new": _dropped_now(work, old, new, recount)},
        )
        moved = None
        if self._has_old_rules and paired.row_count and not (old.is_estimate or new.is_estimate):
            # Options such as `min_confidence` pick the rules from among all the itemsets.
            tests = max(paired.row_count, run.row_counts.get("itemsets", 0))
            level = math.log(_LEVEL / 2 / tests)
            moved = work.table("catalog/beyond_chance", paired=paired, log_level=level)
        query = subquery(
            "catalog/changes.rows",
            paired=paired,
            moved=moved,
            segments=segments,
            old_run_id=self._old_run_id,
        )
        return query, dict.fromkeys(segments, "The rule's segment.") | own

    def remark(self) -> None:
        """Once NAME_changes is written, put its totals in the summary."""
        if not self._has_old_rules:
            return
        table = self._destination.table(KIND)
        stronger, weaker, *statuses = self._work.row("catalog/changes.totals", table=table)
        moved = f"{counted(stronger, 'rule')} grew stronger and {weaker:,} weaker"
        self._work.notes.append(
            f"Since the run before, {moved if stronger or weaker else 'no rule moved'} by more "
            "than chance; {:,} new, {:,} dropped, {:,} kept.".format(*statuses)
        )


def _side(
    keep: Callable[..., Name | Sql],
    run: Run | None,
    rules: Name | Sql,
    types: Mapping[str, str],
    beside: Mapping[str, Name],
) -> _Side:
    """One run's figures. `keep` is `work.table` to copy them aside, or `subquery` to read later."""
    spelled = {folded(column): column for column in leading_columns(RULES, types)}
    segments = {key: types[column] for key, column in spelled.items()}
    sizes = keep("catalog/changes.sizes", run=run, tables=beside, segments=segments)
    counts = keep("catalog/changes.counts", tables=beside, segments=segments)
    rules = keep("catalog/changes.rules", table=rules, types=types, segments=segments)
    return _Side(run, set(beside), segments, spelled, rules, sizes, counts, "is_estimate" in types)


def _new_then(old: _Side, new: _Side) -> Sql:
    """The counts that this run's new rules had in the earlier run, where that wrote them."""
    sets = subquery("catalog/changes.unmatched_sets", rules=new.rules, others=old.rules)
    listing = comparable.listing(old.run, new.run, old.kinds)
    return subquery("catalog/changes.counted", sets=sets, counts=old.counts, listing=listing)


def _dropped_now(work: Workspace, old: _Side, new: _Side, recount: Recount | None) -> Sql:
    """The dropped rules' counts in this run's baskets, if it has the same kind of segments."""
    sets = work.table("catalog/changes.unmatched_sets", rules=old.rules, others=new.rules)
    is_alike = list(old.segments) == list(new.segments)
    counts = new.counts if is_alike else subquery("catalog/changes.counts", tables={}, segments={})
    if recount and is_alike and sets.row_count:
        unknown = work.table("catalog/changes.uncounted", sets=sets, counts=counts)
        if unknown.row_count:
            more = recount(unknown, comparable.missing_is_unsold(new.run, old.run))
            counts = subquery("engine/tables.union", relations=[counts, more])
    return subquery("catalog/changes.counted", sets=sets, counts=counts, listing=None)
