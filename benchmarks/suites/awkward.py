"""Shapes of data that are hard on one step or another, each at its verb's defaults."""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import duckdb

import sqlmine
from benchmarks import data

Connection = duckdb.DuckDBPyConnection
Job = Callable[..., object]  # A verb with all its arguments but `db` and `into`.
_ZIPF = "floor(pow({}, hash(7 * i + 1) % 10007 / 10007))::integer"
_COLUMNS = ("{} % 1000 / 10", "'v' || {} % 5", "({} % 4)::integer", "{} % 10 = 0")
_MAXIMAL = partial(sqlmine.itemsets, "lines", basket="basket", item="item", keep="maximal")


def _grocer(connection: Connection, folder: Path, scale: int) -> Job:
    connection.from_arrow(data.grocer(150_000 * scale, 2_200)).create("lines")
    return partial(sqlmine.sequences, "lines", object="household", time="day", item="item")


def _one_object(connection: Connection, folder: Path, scale: int) -> Job:
    events = f"select i as time, {_ZIPF.format(101)} as item from range({10_000 * scale}) t(i)"
    connection.sql(events).create("events")
    return partial(sqlmine.sequences, "events", time="time", item="item", counting="cdist")


def _wide(connection: Connection, folder: Path, scale: int, *, as_csv: bool) -> Job:
    cells = (_COLUMNS[n % 4].format(f"hash(2000 * i + {n})") + f" as c{n}" for n in range(2000))
    connection.sql(f"select {', '.join(cells)} from range({1000 * scale}) t(i)").create("wide")
    if as_csv:
        connection.table("wide").write_csv(str(folder / "wide.csv"))
    source = folder / "wide.csv" if as_csv else "wide"
    return partial(sqlmine.itemsets, source, shape="attributes", max_size=1)


def _doubles(connection: Connection, folder: Path, scale: int) -> Job:
    connection.sql(f"select hash(i) / 1e19 as x from range({10**7 * scale}) t(i)").create("numbers")
    return partial(sqlmine.profile, "numbers")


def _fimi(name: str, connection: Connection, folder: Path, scale: int) -> Job:
    with data.load(name) as loaded:
        connection.from_arrow(loaded.table("lines").to_arrow_table()).create("lines")
    return _MAXIMAL


def _online_retail(connection: Connection, folder: Path, scale: int) -> Job:
    file = connection.read_csv(str(data.public("shops/online_retail.csv.gz")), all_varchar=True)
    file.select("InvoiceNo as basket, Description as item").create("lines")
    return _MAXIMAL


def _wholesale(connection: Connection, folder: Path, scale: int) -> Job:
    connection.execute(f"""
        create table lines as
        select hash(i) % 100000 as basket, {_ZIPF.format(5000)} as item from range(500000) t(i)
        union all
        select -1 - n, i from range(40) s(n), range(5000) t(i) where hash(10000 * n + i) % 10 < 6
    """)
    return _MAXIMAL


# For each job: what makes its data, and whether it is also run on ten times as much.
JOBS: dict[str, tuple[Callable[[Connection, Path, int], Job], bool]] = {
    "`sequences`, 150,000 trips of 2,500 households": (_grocer, True),
    "`sequences` by `cdist`, one object of 10,000 events": (_one_object, True),
    "Attributes of a table, 2,000 columns by 1,000 rows": (partial(_wide, as_csv=False), True),
    "The same from a CSV file": (partial(_wide, as_csv=True), True),
    "`profile`, 10 million doubles that never repeat": (_doubles, True),
    "Maximal sets, 40 orders of 3,000 items among 100,000 small ones": (_wholesale, False),
    "Maximal sets, Online Retail": (_online_retail, False),
    "Maximal sets, chess": (partial(_fimi, "chess"), False),
    "Maximal sets, mushroom": (partial(_fimi, "mushroom"), False),
}


def processor_seconds(make: Callable[[Connection, Path, int], Job], scale: int) -> str:
    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as connection:
        job = make(connection, Path(folder), scale)
        started = time.process_time()
        job(db=connection, into="out")
        return f"{time.process_time() - started:.1f}"


def awkward(repeats: int) -> Iterator[dict[str, str]]:
    """Awkward shapes of data, each run once"""
    for title, (make, grows) in JOBS.items():
        yield {
            "Job": title,
            "Processor seconds": processor_seconds(make, 1),
            "With ten times the rows": processor_seconds(make, 10) if grows else "",
        }


SUITES = [awkward]
