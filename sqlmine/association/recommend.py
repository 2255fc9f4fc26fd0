"""Applying stored rules to baskets."""

import json
from dataclasses import dataclass, replace
from typing import Any

from sqlmine.catalog.publish import Output
from sqlmine.catalog.result import Result
from sqlmine.catalog.schema import declared
from sqlmine.catalog.stored import StoredTable, reading
from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, counted, did_you_mean, listing
from sqlmine.frequent import cover
from sqlmine.frequent.taxonomy import Nodes
from sqlmine.inputs.baskets import Baskets
from sqlmine.inputs.table import is_number

_NEEDED = ("rule_id", "antecedent", "consequent", "antecedent_label", "count", "confidence", "lift")


@dataclass(frozen=True)
class StoredRules:
    rules: StoredTable
    items: StoredTable | None

    @property
    def options(self) -> dict[str, Any]:
        """Those of the run that wrote the rules."""
        return dict(json.loads(self.rules.run.options)) if self.rules.run else {}


def stored_rules(work: Workspace, name: str | Result) -> StoredRules:
    with reading(name, work.connection) as stored:
        tables = stored.tables
    if "rules" not in tables:
        prefix = stored.destination.prefix
        raise InputError(f'"{prefix}" has no rules table. Run the rules verb into it first.')
    rules = tables["rules"]
    if missing := [column for column in _NEEDED if column not in rules.types]:
        raise InputError(
            f"{rules.title} lacks {listing(missing)}, which recommending needs. "
            "Mine again without `columns`, or add those to it."
        )
    return StoredRules(rules, tables.get("items"))


def recommendations(
    work: Workspace, stored: StoredRules, baskets: Baskets, nodes: Nodes, per_basket: int
) -> Output:
    """Items match by text, and numbers by value, so the rules and baskets may differ in type."""
    work.observer.stage("Matching rules to baskets")
    own = declared("recommendations")["columns"]
    keys = [column for column, _ in baskets.reading.key_columns]
    for column in set(map(str.lower, keys)).intersection(own):
        raise InputError(
            f'The key "{column}" has the name of a result column. Rename it in a SELECT.'
        )
    item_type = stored.rules.types["antecedent"].removesuffix("[]")
    if item_type != baskets.item_type and (is_number(item_type) or is_number(baskets.item_type)):
        respelled = work.table(
            "association/recommend.respelled",
            nodes=nodes.relation,
            rules=stored.rules.name,
            items=stored.items,
            is_float=item_type == "FLOAT",
        )
        nodes = replace(nodes, relation=respelled)
    numbers = [is_number(stored.rules.types[column]) for column in stored.rules.segments]
    rules = subquery("association/recommend.rules", rules=stored.rules, numbers=numbers)
    lines = work.table("association/recommend.lines", baskets=baskets, nodes=nodes, numbers=numbers)
    known = work.table("association/recommend.known", lines=lines)
    offers, best = _best_offers(work, rules, item_type, lines, known, per_basket)
    if without := baskets.count - work.value("association/offers.served", best=best):
        work.notes.append(f"No rule has anything to offer {counted(without, 'basket')}.")
    if stored.items:
        _note_unknown(work, known, stored.items)
    query = subquery(
        "association/offers.table",
        best=best,
        offers=offers,
        keys=baskets.reading.keys,
        names=keys,
        items=stored.items,
    )
    return Output("recommendations", query, dict.fromkeys(keys, "The basket.") | own)


def _best_offers(
    work: Workspace, rules: Sql, item_type: str, lines: Table, known: Table, per_basket: int
) -> tuple[Table, Table]:
    """Every offer that the rules could make to these lines, and those that each basket gets."""
    antecedents = work.table(
        "association/recommend.antecedents", rules=rules, known=known, item_type=item_type
    )
    offers = work.table(
        "association/offers.offers", rules=rules, antecedents=antecedents, item_type=item_type
    )
    contenders = work.table(
        "association/offers.contenders", offers=offers, antecedents=antecedents, known=known
    )
    needed = work.table("association/offers.needed", antecedents=antecedents, contenders=contenders)
    keyed = subquery("association/recommend.keyed_lines", lines=lines, known=known)
    words = cover.bitmaps(work, keyed)
    return offers, work.table(
        "association/offers.best",
        covers=cover.covers(needed, words),
        contenders=contenders,
        words=words,
        per_basket=per_basket,
    )


def _note_unknown(work: Workspace, known: Table, items: StoredTable) -> None:
    unknown, example, near = work.row(
        "association/recommend.unknown", known=known, items=items.name
    )
    if unknown:
        work.notes.append(
            f'{items.title} lacks {counted(unknown, "item")} of these baskets, such as "{example}".'
            f"{did_you_mean(example, near or ())}"
        )
