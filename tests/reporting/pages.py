"""The reports that the browser tests open. Each is mined and written once, on first use."""

from contextlib import suppress
from functools import partial
from unittest.mock import patch

import pyarrow as pa

import sqlmine
from sqlmine.reporting import packing
from tests.catalog.test_formats import written_in
from tests.support import COLUMNS, lines, public, random_baskets

HOSTILE = [
    "</script><script>alert(1)</script>",
    "<img src=x onerror=alert(2)>",
    '=HYPERLINK("x";1), ${y}',
    "<!-- {{ 7 * 7 }} &amp;",
    "__proto__",
    "constructor",
]
LONG = ["w" * 199 + "1", "w" * 199 + "2"]
ORDERS = {"basket": "order_id", "item": "product"}
PERIODS = [
    [(int(at >= cut), set(items)) for at, items in enumerate(random_baskets(cut, 400, 12, 5, 3))]
    for cut in (150, 240)
]
_SHARE, _COUNT = {"min_support": 0.045}, {"min_count": 8, "min_confidence": 0.2}
COMPARED = {
    "same_share": {"first": _SHARE, "second": _SHARE | {"min_confidence": 0.3}},
    "same_count": {"first": _COUNT | {"min_confidence": 0.3}, "second": _COUNT},
    "to_a_share": {"first": _COUNT, "second": _SHARE},
}


def settled(page):
    """The page, once it has drawn what the last action asked for."""
    page.evaluate("async () => { for (const _ of 'abc') await new Promise(requestAnimationFrame) }")
    return page


class Site:
    """Each method but the first two mines the tables of the page of its name."""

    def __init__(self, con, folder):
        self.con, self.folder = con, folder

    def rows(self, query):
        return self.con.sql(query).fetchall()

    def page(self, name):
        file = self.folder / f"{name}.html"
        if not file.exists():
            mine = partial(self.compared, **COMPARED[name]) if name in COMPARED else None
            stored = (mine or getattr(self, name))({"db": self.con, "into": name})
            stored = stored or (name, self.con)
            most = 60 if name in ("cut", "uneven") else packing.MOST_ROWS
            with patch.object(packing, "MOST_ROWS", most):
                sqlmine.report(stored[0], output=file, db=stored[1])
        return file

    def released(self, to):
        """What the last release stored, which has no baseline."""
        return "shop", written_in(2, self.folder)

    def retail(self, to):
        options = {"basket": "InvoiceNo", "item": "StockCode", "label": "Description"}
        sqlmine.rules(public("shops/online_retail.csv.gz"), **options, **to)

    def chance(self, to):
        options = {"basket": ["Member_number", "Date"], "item": "itemDescription"}
        sqlmine.rules(public("shops/Groceries_dataset.csv"), **options, **to)

    def every(self, to):
        """Every kind of table, under one name."""
        small = {"top": 300, "changes": True, **ORDERS, **to}
        sqlmine.rules("order_lines", where="ordered_at < '2025-03-01'", **small)
        sqlmine.rules("order_lines", value="revenue", holdout=0.25, **small)
        sqlmine.recommend("every", "from order_lines where order_id < 100050", **to)
        sqlmine.matches("every", "from order_lines where order_id < 100500", **to)
        sqlmine.negative("order_lines", min_support=0.005, max_size=2, **ORDERS, **to)
        sqlmine.related("order_lines", per_item=2, **ORDERS, **to)
        sqlmine.explain("order_lines", target="store=Station", top=20, max_size=2, **ORDERS, **to)
        events = {"object": "customer_id", "time": "ordered_at", "item": "product"}
        sqlmine.sequences("order_lines", max_gap="14 days", top=30, max_size=2, **events, **to)
        sqlmine.profile("select ordered_at, store, price, 9 * price nine from order_lines", **to)

    def stores(self, to):
        """120 stores, of different sizes, and one of them NULL."""
        source = """select range as basket, nullif(range % 120, 0) as "<store>",
            unnest([['a', 'b'], ['c', 'd'], ['e']][range // 120 % 3 + 1]) as item
            from range(24000) where range // 120 < 80 + range % 120"""
        sqlmine.rules(source, by="<store>", min_support=0.2, order_fields="none", **COLUMNS, **to)
        sqlmine.related(source, **COLUMNS, **to)

    def cut(self, to):
        self.con.register("some", lines(random_baskets(1, 400, 12, 6, 3)))
        source = 'select *, basket % 2 as half from "some"'
        sqlmine.rules(source, by="half", min_count=3, **COLUMNS, **to)

    def names(self, to):
        pairs = [HOSTILE[0:2], HOSTILE[2:4], HOSTILE[4:6], LONG]
        sqlmine.rules(lines(pairs * 30), changes=True, **COLUMNS, **to)

    def moved(self, to):
        """Between the two runs, the source shrinks, and `min_confidence` rises."""
        before = [*["ab"] * 12, *["cd"] * 40, *["ef"] * 40, *["e"] * 60, *["gh"] * 40, *["z"] * 208]
        now = [*["ab"] * 6, *["cd"] * 2, *["ef"] * 20, *["e"] * 30, *["xy"] * 60, *["z"] * 82]
        sqlmine.rules(lines(before), min_count=10, changes=True, **COLUMNS, **to)
        sqlmine.rules(lines(now), min_count=10, min_confidence=0.5, **COLUMNS, **to)
        with suppress(sqlmine.InputError):
            sqlmine.rules(lines(now), basket="basket", item="absent", **to)

    def compared(self, to, first, second):
        """Two runs on the two `PERIODS`. Each has a half that is smaller than in the other."""
        for period, options in zip(PERIODS, (first, second), strict=True):
            source = lines([list(items) for _, items in period])
            halves = [period[basket][0] for basket in source["basket"].to_pylist()]
            source = source.append_column("half", [halves])
            sqlmine.rules(source, by="half", changes=True, max_size=2, **options, **COLUMNS, **to)

    def totals(self, to):
        """a and b are bought by one known customer and many unknown ones; c and d by many known."""
        source = """select range as basket, range % 5 as half, range % 7 + 0.1 as "Quantity*Price",
            if(range % 4 = 0 and range > 0, null, range) as customer,
            unnest([['a', 'b'], ['c', 'd'], ['e', 'f'], ['e', 'g']][range % 4 + 1]) as item
            from range(1600)"""
        options = {"value": "Quantity*Price", "customer": "customer", "rank_by": "value"}
        sqlmine.rules(source, by="half", order_fields="none", **options, **COLUMNS, **to)

    def uneven(self, to):
        """Store 10 has many rules, 9 has two, 2 has none that is confident, and 1 has no pair."""
        stores = {10: ["abcde"] * 9, 9: ["xy"] * 9, 2: ["pq", "p", "q"] * 9, 1: ["p", "q"] * 9}
        baskets = [(store, items) for store, each in stores.items() for items in each]
        rows = [(at, store, item) for at, (store, items) in enumerate(baskets) for item in items]
        source = pa.table(list(zip(*rows, strict=True)), names=["basket", "store", "item"])
        sqlmine.rules(source, by="store", min_count=5, min_confidence=0.8, **COLUMNS, **to)

    def empty(self, to):
        baskets = lines(["ab"] * 30 + ["a"] * 10 + ["b"] * 10)
        sqlmine.rules(baskets, min_confidence=0.99, **COLUMNS, **to)
        sqlmine.negative(lines(["ab"] * 30 + [""] * 30), **COLUMNS, **to)

    def avoided(self, to):
        """Negative rules, and no negative pair."""
        sqlmine.negative(lines(["ab"] * 30 + [""] * 30), min_count=5, **COLUMNS, **to)

    def seasons(self, to):
        """Sizes vary little. a and b go out of sale, and c and d come in."""
        steady = [*["ef"] * 60, *["gh"] * 60, *["ijk"] * 60]
        sqlmine.rules(lines(steady + ["ab"] * 60 + ["a"] * 60), min_count=10, **COLUMNS, **to)
        sqlmine.validate("seasons", lines(steady), **to)
        later = lines(steady + ["ab"] * 2 + ["cd"] * 68)
        sqlmine.rules(later, min_count=10, changes=True, **COLUMNS, **to)

    def remined(self, to):
        source = lines(["ab", "cd"] * 40)
        sqlmine.rules(source, holdout=0.25, **COLUMNS, **to)
        sqlmine.related(source, **COLUMNS, **to)
        sqlmine.rules(source, **COLUMNS, **to)

    def lopsided(self, to):
        """a sells for more in the later baskets, and most of all in the last."""
        source = """select range as basket, range >= 600 as later,
            ['a', 'b', 'c'][range % 3 + 1] as item,
            if(range = 1197, 9000, if(later and item = 'a', 20, 1) + range % 7) as sales
            from range(1200)"""
        sqlmine.explain(source, target="later", value="sales", **COLUMNS, **to)

    def unconfirmed(self, to):
        sqlmine.rules(lines(["ab"] * 90 + ["cd"] * 60), **COLUMNS, **to)
        sqlmine.validate("unconfirmed", lines(["ab"] * 90 + ["c", "d"] * 30), **to)

    def lean(self, to):
        """A run with `columns` leaves the shortlist of the run before."""
        sqlmine.rules(lines(["ab"] * 30 + ["c"] * 70), **COLUMNS, **to)
        columns = ["lift", "antecedent", "consequent"]
        sqlmine.rules(lines(["xy"] * 2), min_count=2, columns=columns, **COLUMNS, **to)
