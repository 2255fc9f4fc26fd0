"""Negative itemsets: present items, and one or more absent ones.

An absence is never stored as a row. A set's count with one more item absent is its own count,
less the baskets that it shares with that item, which bitmaps give.
"""

from collections.abc import Collection

from sqlmine.association.itemsets import NumberedItemsets, stored
from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent import cover
from sqlmine.frequent.collect import sizes_of
from sqlmine.frequent.constraints import permitted_only
from sqlmine.frequent.mine import Mined
from sqlmine.frequent.naming import required_flags
from sqlmine.frequent.tables import Dictionary, described, listed
from sqlmine.options.rules import NegativeOptions


def negative_itemsets(
    work: Workspace,
    mined: Mined,
    items: Dictionary,
    words: Table,
    options: NegativeOptions,
    columns: Collection[str],
) -> NumberedItemsets:
    """Positive and negative itemsets as one family, ready for rules with these columns.

    An item's absence is an item too, with a code past the others. Only negative sets are wanted.
    """
    work.observer.stage("Counting negative itemsets")
    levels = _levels(work, mined, items.rows, words, options)
    last_code = mined.population.vocabulary.row_count
    rows = work.table("negatives/itemsets.literals", items=items.rows, last_code=last_code)
    literals = listed(work, rows, absent_after=last_code or 1)
    family = subquery(
        "negatives/itemsets.family",
        positive=mined.itemsets.relation,
        levels=levels,
        dictionary=literals.lists,
        required=int(required_flags(options)),
    )
    numbered = work.table("association/itemsets.numbered", itemsets=family)
    table = stored(work, described(numbered, literals, marked=True, numbered=True), columns)
    work.release(numbered)
    return NumberedItemsets(table, literals, sizes_of(work, table), mined.population.baskets.count)


def _levels(
    work: Workspace, mined: Mined, items: Table, words: Table, options: NegativeOptions
) -> list[Table]:
    """The frequent sets with one absent item, those with two, and so on."""
    max_size, limit, thresholds = options.max_size, options.work_limit, mined.itemsets.min_counts
    positive = subquery(
        "negatives/itemsets.positive",
        itemsets=mined.itemsets.relation,
        items=items,
        max_size=max_size,
    )
    parents = cover.keyed(work, positive, mined.population.vocabulary)
    values = {"parents": parents, "items": items}
    fewest = work.value(
        "negatives/itemsets.sure_count",
        baskets=mined.population.baskets,
        thresholds=thresholds,
        **values,
    )
    if fewest > limit:
        raise too_many(limit)
    covers = cover.covers(parents, words)
    bits = work.table("negatives/itemsets.first_bits", covers=covers, words=words, **values)
    levels: list[Table] = []
    while parents.row_count and len(levels) < options.max_absent:
        if levels:
            bits = work.table(
                "negatives/itemsets.next_bits",
                children=parents,
                bits=bits,
                words=words,
                max_size=max_size,
            )
        room = limit - sum(level.row_count for level in levels)
        parents = work.table(
            "negatives/extend",
            parents=parents,
            bits=bits,
            words=words,
            items=items,
            thresholds=thresholds,
            max_size=max_size,
            last_code=mined.population.vocabulary.row_count,
            most=room + 1,
        )
        if parents.row_count > room:
            raise too_many(limit)
        if mined.population.forbids:
            parents = work.materialise(permitted_only(parents, mined.population))
        levels.append(parents)
    return levels


def too_many(limit: int, what: str = "negative itemsets") -> TooManyPatterns:
    return TooManyPatterns(
        f"There are more than {limit:,} {what}, so the run stopped at `max_patterns`. Nearly every "
        "item is absent from nearly every basket: use a higher `min_support` or `min_count`; or a "
        "lower `max_size` or `max_absent`."
    )
