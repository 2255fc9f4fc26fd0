"""A stored basket goes only if that is asked for, or the source plainly holds the whole history."""

import random
from collections import Counter

import pyarrow as pa
import pytest

import sqlmine
from sqlmine import InputError
from tests.streaming.support import check, snapshot, stream, together

DAYS = {day: [["tea", "milk"]] * 3 + [["tea", f"cake {day}"]] for day in (1, 2, 3)}
REFUSED = r"lacks rows that the stream holds of these batches: {}\..*`delivery`"


def lines(*rows, columns=("day", "basket", "item")):
    return pa.Table.from_pylist([dict(zip(columns, row, strict=True)) for row in rows])


def refused(con, source, batches, **options):
    before = snapshot(con)
    with pytest.raises(InputError, match=REFUSED.format(batches)):
        stream(con, source, min_count=1, **options)
    assert snapshot(con) == before


@pytest.mark.parametrize(
    ("late", "day_1"),
    [
        ([(1, 9, "jam")], [*DAYS[1], ["jam"]]),
        ([(1, 0, "jam")], [["tea", "milk", "jam"], *DAYS[1][1:]]),
        ([(1, 0, "tea")], DAYS[1]),
        ([(1, key, "jam") for key in range(4, 24)], DAYS[1] + [["jam"]] * 20),
    ],
    ids=["a new basket", "a stored basket", "a stored line", "more than is stored"],
)
def test_late_lines_never_replace_a_day(con, late, day_1):
    stream(con, {1: DAYS[1]}, min_count=1)
    source = lines(*late, (2, 0, "bun"))
    refused(con, source, "1")
    check(stream(con, source, min_count=1, delivery="late"), [*day_1, ["bun"]], 1)
    assert not stream(con, source, min_count=1, delivery="late").run.algorithm
    restated = stream(con, source, min_count=1, delivery="whole")
    assert restated.run.basket_count == len(late) + 1


def test_a_late_line_is_no_deletion_though_the_days_around_it_are_whole(con):
    stream(con, DAYS, min_count=1)
    refused(con, DAYS | {2: [["jam"]]}, "2")


def test_a_late_return_does_not_empty_its_day(con):
    columns, options = ("day", "basket", "item", "units"), {"quantity": "units"}
    stream(con, lines((1, 1, "a", 1), (1, 2, "a", 1), columns=columns), min_count=1, **options)
    source = lines((1, 3, "a", -1), (2, 1, "b", 1), columns=columns)
    refused(con, source, "1", **options)
    refused(con, source.slice(0, 1), "1", **options)
    result = stream(con, source, min_count=1, delivery="late", **options)
    check(result, [["a"], ["a"], ["b"]], 1)


def test_a_late_line_for_a_day_that_expires_is_no_obstacle(con):
    stream(con, {1: DAYS[1]}, min_count=1, last=1)
    check(stream(con, {1: [["jam"]], 2: DAYS[2]}, min_count=1, last=1), DAYS[2], 1)


def test_late_lines_join_their_segment(con):
    columns = ("day", "basket", "item", "shop")
    options = {"min_count": 1, "by": "shop", "delivery": "late"}
    stream(con, lines((1, 1, "a", "x"), (1, 1, "a", "y"), columns=columns), **options)
    result = stream(con, lines((1, 1.0, "b", "y"), columns=columns), **options)
    found = result.itemsets.select("shop, items").order("all").fetchall()
    assert found == [("x", ["a"]), ("y", ["a"]), ("y", ["a", "b"]), ("y", ["b"])]


@pytest.mark.parametrize("basket", ["basket", None])
@pytest.mark.parametrize("step", [24, 7, 60])
def test_a_source_that_keeps_72_hours_wears_nothing_down(con, basket, step):
    def window(now):
        return f"""
            select hour // 24 as day, md5(hour::varchar) as basket, ['a', 'b' || hour % 5] as item
            from range(greatest({now} - 72, 0), {now}) as hours(hour)
        """

    first, second, *rest = (window(now) for now in [*range(71, 167, step)[:3], 131, 167])
    options = {"basket": basket}
    stream(con, first, min_count=1, **options)
    refused(con, second, "[02]", **options)
    if not basket and step == 60:  # Day 2 has lost rows and gained others, and none has a key.
        with pytest.raises(InputError, match="without their baskets' keys"):
            stream(con, second, min_count=1, delivery="rolling", **options)
        return
    for source in (second, *rest):
        result = stream(con, source, min_count=1, delivery="rolling", **options)
    check(result, [["a", f"b{hour % 5}"] for hour in range(167)], 1)


def test_deletions_from_a_whole_table_apply(con):
    stream(con, DAYS, min_count=1)
    fewer = DAYS | {2: DAYS[2][:1], 3: [["tea"], *DAYS[3][1:]]}
    result = stream(con, fewer, min_count=1)
    check(result, together(fewer), 1)
    assert any("fewer lines" in note and note.endswith(": 2, 3.") for note in result.run.notes)
    fewer[1] = DAYS[1][:2]  # As a source that drops its oldest rows would have it.
    refused(con, fewer, "1")
    check(stream(con, fewer, min_count=1, delivery="whole"), together(fewer), 1)


@pytest.mark.parametrize(
    ("names", "applies"), [(["9", "10"], True), (["Jan", "Feb"], False), (["b", "a"], False)]
)
def test_a_deletion_needs_a_batch_that_is_known_to_be_earlier(con, names, applies):
    batches = dict(zip(names, DAYS.values(), strict=False))
    stream(con, batches, min_count=1)
    refused(con, batches | {names[0]: DAYS[1][:1]}, names[0])
    if applies:
        assert stream(con, batches | {names[1]: DAYS[2][:1]}, min_count=1).run.basket_count == 5


def test_an_order_that_stops_counting_goes_even_from_the_first_day(con):
    con.execute("create table t as select 1 as day, range as basket, 'a' as item from range(3)")
    con.execute("alter table t add column status text default 'paid'")
    stream(con, "t", min_count=1, where="status = 'paid'")
    con.execute("update t set status = 'refunded' where basket = 0")
    check(stream(con, "t", min_count=1, where="status = 'paid'"), [["a"]] * 2, 1)


def test_an_export_that_dates_only_an_orders_first_line_is_compared_whole(con, tmp_path):
    def export(*statuses):
        rows = (f"{key},2024-01-30,{each},tea\n{key},,,milk\n" for key, each in enumerate(statuses))
        (tmp_path / "a.csv").write_text("basket,day,status,item\n" + "".join(rows))
        return tmp_path / "a.csv"

    options = {"where": "status = 'paid'"}
    stream(con, export(*["paid"] * 12), min_count=1, **options)
    result = stream(con, export("refunded", *["paid"] * 11), min_count=1, **options)
    check(result, [["tea", "milk"]] * 11, 1)
    refused(con, export("refunded", *["paid"] * 5), "2024-01-30", **options)


def test_a_changed_option_does_not_read_a_remnant_again(con):
    stream(con, DAYS, min_count=1)
    before = snapshot(con)
    with pytest.raises(InputError, match=r"`where` changed.* again: 1\."):
        stream(con, DAYS | {1: DAYS[1][:1]}, min_count=1, where="item <> 'milk'")
    assert snapshot(con) == before


def test_late_rows_need_a_key(con):
    with pytest.raises(InputError, match="late needs `basket`"):
        sqlmine.stream([[1]], db=con, into="s", batch="day", delivery="late")


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        ("hugeint", "-1", "0"),
        ("uhugeint", "1", str(2**64)),
        ("decimal(38, 0)", "-1", "0"),
        ("uuid", f"{1:016x}{2:016x}", f"{3:016x}{3:016x}"),
        ("uuid", f"{2**63 + 1:016x}{2:016x}", f"{2**63 + 2:016x}{1:016x}"),
        ("text collate nocase", "tea", "Tea"),
        ("text collate noaccent", "the", "thé"),
        ("interval", "1 month", "30 days"),
    ],
)
def test_a_correction_that_duckdb_hashes_alike_is_seen(con, kind, before, after):
    con.execute(f"create table t (day int, basket int, item {kind}, name {kind})")
    con.execute(f"insert into t values (1, 1, '{before}', '{before}')")
    stream(con, "t", min_count=1)
    con.execute(f"update t set item = '{after}'")
    found = stream(con, "t", min_count=1).items.select("item::varchar").fetchall()
    assert found == con.sql("select item::varchar from t").fetchall()

    options = {"min_count": 1, "labels": "select item, name from t"}
    stream(con, "t", **options)
    con.execute(f"update t set name = '{after}'")
    assert stream(con, "t", **options).items.select("label").fetchall() == found


def test_a_correction_into_a_wider_type_is_seen(con):
    stream(con, "select 1 as day, 1 as basket, -1 as item", min_count=1)
    result = stream(con, f"select 1 as day, 1 as basket, {2**32 - 1} as item", min_count=1)
    check(result, [[2**32 - 1]], 1)


class Shop:
    """What was truly sold, and what each kind of source would show of it."""

    def __init__(self, draw):
        self.draw, self.orders, self.hour = draw, {}, 0  # By (hour, key): the order's items.
        self.trade(40)

    def trade(self, hours):
        first, self.hour = self.hour, self.hour + hours
        for hour in range(first, self.hour):
            self.orders[hour, self.draw.getrandbits(40)] = self.draw.sample(range(6), 3)
        return first

    def rows(self, since=0):
        return [
            (hour // 10, key, item)
            for (hour, key), items in self.orders.items()
            for item in items
            if hour >= since
        ]

    def edit(self, since):
        """Correct a line, and delete a line and an order."""
        corrected, cut, deleted = self.draw.sample([k for k in self.orders if k[0] >= since], 3)
        self.orders[corrected][0] = max(self.orders[corrected]) + 1
        self.orders[cut] = self.orders[cut][-2:]
        del self.orders[deleted]

    def late_lines(self):
        old, new = self.draw.choice(list(self.orders)), (self.draw.randrange(self.hour), self.hour)
        self.orders[old].append(max(self.orders[old]) + 1)
        self.orders[new] = [0]
        return [(hour // 10, key, self.orders[hour, key][-1]) for hour, key in (old, new)]

    def next_source(self):
        """The rows, the `delivery` that describes them, and whether that goes without saying."""
        kind = self.draw.choice(["table", "table", "file", "late", "rolling", "rolling"])
        late = self.late_lines() if kind == "late" else []
        began = self.trade(self.draw.randint(3, 25))
        if kind == "table":
            self.edit(since := self.draw.choice([0, 10]))
            return self.rows(), "whole", since > 0
        if kind == "rolling":
            cut = began - self.draw.randint(0, 25)
            if (whole_from := min(self.rows(cut))[0] * 10 + 10) + 5 < self.hour:
                self.edit(whole_from)
            return self.rows(cut), "rolling", False
        if kind == "file":
            return self.rows(began // 10 * 10), "whole", True
        return late + self.rows(began), "late", False


@pytest.mark.parametrize("seed", range(4))
def test_any_history_is_refused_or_equals_a_fresh_run_on_all_that_was_sold(con, seed):
    draw, last = random.Random(seed), 8 if seed % 2 else None
    shop, outcomes = Shop(draw), Counter()
    options = {"min_count": 5, "last": last}
    stream(con, lines(*shop.rows()), **options)
    for _ in range(10):
        rows, delivery, is_plain = shop.next_source()
        source, before = lines(*draw.sample(rows, len(rows))), snapshot(con)
        try:
            result = stream(con, source, **options)
            outcomes["plain"] += 1
        except InputError as error:
            assert "`delivery`" in str(error)
            assert not is_plain
            assert snapshot(con) == before
            result = stream(con, source, delivery=delivery, **options)
            outcomes["refused"] += 1
        first_day = (shop.hour - 1) // 10 - last + 1 if last else 0
        sold = [items for (hour, _), items in shop.orders.items() if hour // 10 >= first_day]
        check(result, sold, 5)
    assert outcomes.keys() == {"plain", "refused"}
