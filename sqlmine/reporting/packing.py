"""Stored tables as the page holds them: column by column, with each distinct text only once."""

import json
from typing import Any

from sqlmine.catalog.schema import declared
from sqlmine.catalog.stored import Stored, StoredTable
from sqlmine.engine.quoting import Name, Sql, Table, name
from sqlmine.engine.templates import declarations, render, subquery
from sqlmine.reporting.formulas import derived
from sqlmine.reporting.items import Items
from sqlmine.reporting.rows import numbers, order_of, stored_shortlist

MOST_ROWS = 250_000  # Of one table.

# Each table that has a shortlist, and the id that the two share.
_SHORTLISTED = {"rules": "rule_id", "sequence_rules": "sequence_id", "drivers": "itemset_id"}
# Each column that labels a side of a pattern, and the columns that may hold that side's items.
_SIDES = {
    "antecedent_label": ("antecedent",),
    "label": ("items", "elements", "present", "item"),
    "label_a": ("items_a",),
    "label_b": ("items_b",),
    "consequent_label": ("consequent",),
    "related_label": ("related_item",),
}
_ABSENT = {"antecedent": "antecedent_absent", "consequent": "consequent_absent"}
_ABSENT |= {"present": "absent"}
# Of rules, to six digits. At full length they would be a quarter of the page.
_ROUNDED = ("baseline_p_value", "improvement", "support_ratio")


class Packer:
    """`lines` gets a line of JSON for each column, which the page parses when it first needs it."""

    def __init__(self, stored: Stored) -> None:
        self.stored, self.work = stored, stored.work
        runs = [table.run for table in stored.tables.values() if table.run]
        self.items = Items({run.run_id: str(json.loads(run.options).get("item")) for run in runs})
        self.lines: list[str] = []

    def tables(self) -> list[dict[str, Any]]:
        """Tables of single items go first, as they name the items in the others' labels."""
        left_out = {f"top_{kind}" for kind in _SHORTLISTED}
        tables = [
            table
            for kind, table in self.stored.tables.items()
            if kind not in left_out and "view_of" not in declared(kind)
        ]
        tables.sort(key=lambda table: (None in _sides(table).values(), "item" not in table.types))
        return [self._table(table) for table in tables]

    def _table(self, table: StoredTable) -> dict[str, Any]:
        shortlist = stored_shortlist(self.stored, table.kind)
        rows: Name | Sql = table.name
        if shortlist:
            names = {"table": table.name, "shortlist": shortlist.name}
            rows = subquery("reporting/rows.with_shortlist", id=_SHORTLISTED[table.kind], **names)
        placed, omitted = self._held(table, rows, is_ranked=bool(shortlist))
        columns = self._columns(shortlist or table, placed)
        self.work.release(placed)
        return {
            "kind": declared(table.kind).get("stands_in_for", table.kind),
            "title": table.title,
            "run": table.run_id,
            "leading": table.segments,
            "length": placed.row_count,
            "total": placed.row_count + sum(count for _, count, _ in omitted),
            "omitted": omitted,
            "columns": columns,
        }

    def _held(
        self, table: StoredTable, rows: Name | Sql, is_ranked: bool
    ) -> tuple[Table, list[Any]]:
        """The rows that the page holds, each with its place, and what each segment then lacks."""
        is_grouped = declared(table.kind).get("grouped")
        order = order_of(table) + [(c, False) for c, kind in table.types.items() if kind == "UUID"]
        by_evidence = table.kind in ("rules", "related", "sequence_rules")
        placed = self.work.table(
            "reporting/rows.placed",
            rows=rows,
            order=order,
            is_ranked=is_ranked,
            by_evidence=by_evidence and {"count", "adjusted_lift"} <= table.types.keys(),
            has_size="size" in table.types,
        )
        if placed.row_count <= MOST_ROWS:
            return placed, []
        sides = [
            _elements(table, items) if items else render("reporting/columns.pieces", label=label)
            for label, items in _sides(table).items()
        ]
        # A table that is grouped by basket keeps its first baskets.
        values = {"placed": placed, "sides": [] if is_grouped else sides}
        values |= {"segments": [] if is_grouped else table.segments}
        held = self.work.table(
            "reporting/rows.best", is_ranked=is_ranked, limit=MOST_ROWS, **values
        )
        has_items = None not in _sides(table).values() and not table.types.keys() & _ABSENT.values()
        omitted = self.work.run(
            "reporting/rows.omitted", held=held, has_items=has_items and not is_grouped, **values
        )
        self.work.release(placed)
        return held, omitted

    def _columns(self, table: StoredTable, placed: Table) -> list[dict[str, Any]]:
        sides, numeric, worked_out = _sides(table), numbers(table), derived(table)
        repeats = {*sides, *sides.values(), *_ABSENT.values()}
        if "count" in table.types:
            repeats.add("f11")
        columns = [self._side(table, placed, label, items) for label, items in sides.items()]
        for column, kind in table.types.items():
            if (column in repeats or kind == "UUID") and column not in table.segments:
                continue
            about: dict[str, Any] = {"name": column, "help": table.comments.get(column, "")}
            values = {"placed": placed, "column": column, "type": kind}
            if column in numeric:
                if column not in worked_out:
                    is_rounded = column in _ROUNDED and table.kind.endswith("rules")
                    line = self.work.value(
                        "reporting/columns.numbers", is_rounded=is_rounded, **values
                    )
                    about["line"] = self._add(line)
                is_extra = _is_extra(column) and column not in declared(table.kind)["columns"]
                columns.append(about | {"type": "number", "isExtra": is_extra})
            else:
                texts, line = self.work.row("reporting/columns.texts", **values)
                is_flag = kind == "BOOLEAN" and column not in table.segments
                about |= {"type": "flag" if is_flag else "text"}
                columns.append(about | {"values": texts, "line": self._add(line)})
        if table.types.keys() >= {"followed", "occasions"}:
            columns.append(
                {"name": "follow_rate", "help": "followed / occasions", "type": "number"}
            )
        return columns

    def _side(
        self, table: StoredTable, placed: Table, label: str, items: str | None
    ) -> dict[str, Any]:
        absent = _ABSENT.get(items or "")
        stored, line = self.work.row(
            "reporting/columns.sides",
            placed=placed,
            label=name(label) if label in table.types else None,
            elements=_elements(table, items) if items else None,
            absent=name(absent) if absent and absent in table.types else None,
        )
        is_sequence = "sequence" in table.kind or "sequence_id" in table.types
        sides = self.items.sides(stored, table.run_id, is_sequence)
        return {"name": label, "help": "", "type": "side", "values": sides, "line": self._add(line)}

    def _add(self, line: str) -> int:
        self.lines.append(line)
        return len(self.lines)


def _sides(table: StoredTable) -> dict[str, str | None]:
    """A table's sides, by their labels' column, each with the column of its items if it has one."""
    own = table.types.keys() - table.segments
    found = {label: next((c for c in items if c in own), None) for label, items in _SIDES.items()}
    return {label: items for label, items in found.items() if items or label in own}


def _elements(table: StoredTable, items: str) -> Sql:
    return render("reporting/columns.elements", column=items, type=table.types[items])


def _is_extra(column: str) -> bool:
    """Whether a run writes this column only when it is asked to, so that it is worth listing."""
    measure = declarations("association/measures").get(column, {"standard": True})
    return not measure["standard"] or column in ("value", "customer_count")
