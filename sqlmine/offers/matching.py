"""Stored rules and other baskets, in terms of the same keys: one for each segment and item."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sqlmine.catalog.display import noted_unit
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import counted, did_you_mean
from sqlmine.frequent.taxonomy import Nodes
from sqlmine.inputs.baskets import Baskets
from sqlmine.inputs.table import is_number
from sqlmine.offers.stored import StoredRules, fillers

if TYPE_CHECKING:  # Every run of `rules` imports this module, and none needs sequences.
    from sqlmine.sequential.model import Events

_ZONED = "TIMESTAMP WITH TIME ZONE"
_CLOCKS = {"DATE": "TIMESTAMP", "TIMESTAMP": "TIMESTAMP", _ZONED: _ZONED, "TIME": "TIME"}


@dataclass(frozen=True)
class Matched:
    known: Table  # key, segment, item, text, label, support, may_fill.
    rules: Table  # rule (from 0), segment, and the columns that an offer shows.
    carts: Name | Sql  # basket, segment.
    nodes: Nodes  # The baskets' items, spelled as the rules spell them.
    has_segments: bool
    kind: str  # Of the stored table: rules or related.

    def keyed(self, lines: Name | Sql) -> Sql:
        """Lines of basket and rank, as basket and key."""
        return subquery(
            "offers/matching.lines",
            lines=lines,
            nodes=self.nodes,
            carts=self.has_segments and self.carts,
            known=self.known,
        )


def match(
    work: Workspace, stored: StoredRules, baskets: "Baskets | Events", nodes: Nodes
) -> Matched:
    """Items match by text, and numbers by value, so the rules and baskets may differ in type.

    The baskets carry the rules' segment columns first.
    """
    table, item_type = stored.table, stored.item_type
    numbers = [is_number(table.types[column]) for column in table.segments]
    known = work.table(
        "offers/matching.known", stored=stored, numbers=numbers, fillers=fillers(stored.options)
    )
    rules = work.table("offers/matching.rules", stored=stored, numbers=numbers, known=known)
    as_number = is_number(item_type) or is_number(baskets.item_type)
    if item_type != baskets.item_type if as_number else stored.options.get("ignore_case"):
        respelled = work.table(
            "offers/matching.respelled",
            known=known,
            nodes=nodes.relation,
            as_number=as_number,
            is_float=item_type == "FLOAT",
        )
        nodes = replace(nodes, relation=respelled)
    given = zip(table.segments, baskets.reading.carried_columns, strict=False)
    clocks = [_clocks(table.types[column], kind) for column, (_, kind) in given]
    carts = work.table(
        "offers/matching.carts", baskets=baskets, numbers=numbers, clocks=clocks, known=known
    )
    if numbers and stored.items:  # Without those, a segment is known only if it has a rule.
        values = {"baskets": baskets, "carts": carts, "count": len(numbers)}
        strays, example = work.row("offers/matching.unknown_segments", **values)
        if strays:
            title, whose = stored.items.title, counted(strays, noted_unit(work.notes))
            work.notes.append(f'{title} lacks the segment of {whose}, such as "{example}".')
    return Matched(known, rules, carts, nodes, bool(numbers), table.kind)


def _clocks(mined: str, given: str) -> tuple[str, str] | None:
    """The types in which to compare a segment column, if it has times and its two types differ."""
    clock = next((_CLOCKS[kind] for kind in (mined, given) if kind in _CLOCKS), None)
    if not clock or mined == given:
        return None
    return "TIMESTAMP" if mined == _ZONED else clock, clock  # Its text is in UTC already.


def note_unknown(work: Workspace, matched: Matched, title: str) -> None:
    """Name the baskets' items that the table `title`, of the rules' items, lacks."""
    unknown, example, near = work.row(
        "offers/matching.unknown", nodes=matched.nodes.relation, known=matched.known
    )
    if unknown:
        work.notes.append(
            f'{title} lacks {counted(unknown, "item")} of these baskets, such as "{example}".'
            f"{did_you_mean(example, near or ())}"
        )
