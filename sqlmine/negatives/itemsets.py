"""Negative itemsets: present items, and one or more absent ones.

An absence is never stored as a row. A set's count with one more item absent is its own count,
less the baskets that it shares with that item, which bitmaps give.
"""

from dataclasses import dataclass

from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent import cover
from sqlmine.frequent.collect import sizes_of
from sqlmine.frequent.constraints import permitted_only
from sqlmine.frequent.mine import Mined
from sqlmine.frequent.naming import required_flags
from sqlmine.frequent.tables import Dictionary, listed
from sqlmine.options.rules import NegativeOptions


@dataclass(frozen=True)
class Literals:
    """Positive and negative itemsets as one family, in which an absence is an item too."""

    relation: Sql  # codes, count, is_wanted: only negative itemsets are wanted.
    sizes: dict[int, int]
    dictionary: Dictionary


def negative_itemsets(
    work: Workspace, mined: Mined, items: Dictionary, words: Table, options: NegativeOptions
) -> Literals:
    work.observer.stage("Counting negative itemsets")
    last_code = mined.population.vocabulary.row_count
    values = {
        "items": items.rows,
        "words": words,
        "thresholds": mined.itemsets.min_counts,
        "max_size": options.max_size,
        "last_code": last_code,
    }
    positive = subquery("negatives/positive", itemsets=mined.itemsets.relation, **values)
    parents = cover.keyed(work, positive, mined.population.vocabulary)
    limit = options.work_limit
    if (
        work.value(
            "negatives/sure_count", parents=parents, baskets=mined.population.baskets, **values
        )
        > limit
    ):
        raise too_many(limit)
    bits = work.table(
        "negatives/first_bits", holders=cover.covers(parents, words), parents=parents, **values
    )
    levels: list[Table] = []
    while parents.row_count and len(levels) < options.max_absent:
        if levels:
            bits = work.table("negatives/next_bits", children=parents, bits=bits, **values)
        room = limit - sum(level.row_count for level in levels)
        parents = work.table(
            "negatives/extend", parents=parents, bits=bits, most=room + 1, **values
        )
        if parents.row_count > room:
            raise too_many(limit)
        if mined.population.forbids:
            permitted = permitted_only(parents, mined.population)
            parents = work.materialise(permitted)
        levels.append(parents)
    literals = listed(work, work.table("negatives/literals", **values), absent_after=last_code or 1)
    relation = subquery(
        "negatives/family",
        positive=mined.itemsets.relation,
        levels=levels,
        dictionary=literals.lists,
        required=int(required_flags(options)),
    )
    return Literals(relation, sizes_of(work, relation), literals)


def too_many(limit: int, what: str = "negative itemsets") -> TooManyPatterns:
    return TooManyPatterns(
        f"There are more than {limit:,} {what}, so the run stopped at `max_patterns`. Nearly every "
        "item is absent from nearly every basket: use a higher `min_support` or `min_count`; or a "
        "lower `max_size` or `max_absent`."
    )
