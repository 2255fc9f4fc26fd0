"""What sqlmine parses itself is read right or refused, within a cap on time and memory."""

import csv
import io
import resource
import signal
from contextlib import contextmanager, suppress
from datetime import datetime

import duckdb
import pyarrow as pa
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import sqlmine
from sqlmine.catalog.stored import reading
from sqlmine.engine.quoting import name, quote
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, redact
from sqlmine.inputs import dates
from sqlmine.inputs.baskets import read_baskets
from sqlmine.inputs.source import default_name, open_source
from sqlmine.jobs.file import every_option, read_jobs
from sqlmine.options import kinds
from sqlmine.options.inputs import BasketOptions
from sqlmine.options.source import SourceOptions
from sqlmine.options.warehouse import WarehouseOptions
from tests.support import COLUMNS

NAME_PARTS = [*"aB.\"' é\n/*%(;\0\ud800", "temp", "system", "pg_catalog", "main", "$1", "{{", "~"]
ITEMS = ["007", "NA", "a b", '12" x', 'a" ,b', "é", "#1", "a\nb", "a\x01\x1e\x1fb", "\\", '"', "-"]
NOISE = [*'",\n\r \t;\ufeff\xa0²\\\0', '""', ' "', '" ', "\r\n", "sep=", "# ", "9" * 5000]
DAYS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%-d.%-m.%Y", "%b %-d, %Y", "%A %d %B %Y", "%Y%m%d"]
CLOCKS = ["", " %H:%M", "T%H:%M:%SZ", " %-I:%M:%S %p", " %H:%M:%S.%f"]
TOML_VALUES = [
    *("1", "-1", "nan", "1e400", "true", "2024-01-01", "[]", "[[]]", "[{}]", "{}", "{to = 1}"),
    *('""', '"a.b.c.d"', '"${x}"', '"${"', '"~no one/a.csv"', '"a\\u0000.csv"', '"from f([])"'),
    *("9" * 5000, "[" * 600 + "]" * 600, f'"{"x" * 300}/a"', f'"1{"%" * 3000}"'),
    f'"{"(" * 500}1{")" * 500}"',
]


@contextmanager
def capped(seconds=5):
    """A cap far above any honest cost, so that only a hang or a blow-up meets it."""

    def peak():
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

    usual = signal.signal(signal.SIGVTALRM, lambda *_: pytest.fail(f"over {seconds} s of CPU"))
    before = peak()
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, usual)
    assert peak() < 2 * before + 500_000


@pytest.fixture(scope="module")
def con():
    with duckdb.connect() as connection:
        yield connection


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


def spliced(text, noise):
    """The text with a few pieces of noise put in."""

    def splice(edits):
        result = text
        for at, piece in edits:
            result = result[:at] + piece + result[at:]
        return result

    edit = st.tuples(st.integers(0, len(text)), st.sampled_from(noise))
    return st.lists(edit, min_size=1, max_size=4).map(splice)


def baskets_in(con, file, **options):
    with capped(), Workspace(WarehouseOptions(db=con)) as work:
        read = read_baskets(work, file, BasketOptions.parse(options))
        lines = f"{quote(read.lines)} join {quote(read.items)} using (rank)"
        rows = con.sql(f"select list(distinct item) from {lines} group by basket").fetchall()
    return sorted(sorted(items) for (items,) in rows)


def dates_in(con, texts, date_format=None):
    with capped(), Workspace(WarehouseOptions(db=con)) as work:
        source = open_source(work, pa.table({"v": texts}), SourceOptions(), ["v"])
        sql = dates.read_dates(work, source, name("v"), date_format).sql
        query = f"select try_cast({sql} as timestamp) from {quote(source.relation)}"
        return [value for (value,) in con.sql(query).fetchall()]


@given(st.lists(st.sampled_from(NAME_PARTS), min_size=1, max_size=4).map("".join))
@example("system.a")
@example("pg_catalog.a")
@example(";\ud800")
def test_a_name_is_refused_or_can_be_read_back(con, text):
    with capped():
        with pytest.raises(InputError):
            sqlmine.itemsets(text, **COLUMNS, db=con, where=text + "(")
        try:
            run = sqlmine.itemsets([[1]], db=con, into=text, columns="count").run
        except InputError:
            return
        with reading(text, con) as stored:
            assert stored.tables["itemsets"].run_id == run.run_id


@given(
    st.decimals(1, 1000, places=3),
    st.sampled_from([("", 1), (" kb", 1000), ("M", 10**6), ("MiB", 2**20), (" TiB ", 2**40)]),
)
def test_sizes(number, unit):
    assert kinds.SIZE.parse(f"{number}{unit[0]}") == int(number * unit[1])


@pytest.mark.parametrize("size", ["0.5", "-1GB", "1e3", "1,5GB", "1 000MB", "9" * 30, "GB", True])
def test_what_is_no_size_is_refused(size):
    with pytest.raises(InputError, match="`memory_limit` must be a size"):
        WarehouseOptions.parse({"memory_limit": size})


@settings(max_examples=12 * settings().max_examples)
@given(
    st.sampled_from(sorted(sqlmine.VERBS)),
    st.sampled_from(sorted(every_option()))
    | st.sampled_from(["source", "export", "after", "kind"]),
    st.sampled_from(TOML_VALUES),
)
def test_a_jobs_file_is_planned_or_refused_by_its_name(folder, kind, key, value):
    file = folder / "jobs.toml"
    file.write_text(f'kind = "{kind}"\nsource = "t"\n[jobs.a]\n{key} = {value}')
    with capped():
        try:
            assert list(read_jobs(file, {})) == ["a"]
        except InputError as error:
            assert str(error).startswith(str(file))


@given(
    st.lists(st.sets(st.sampled_from(ITEMS), min_size=1, max_size=3), min_size=1, max_size=4),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
)
@example([set(ITEMS)], ",", csv.QUOTE_MINIMAL, "\n", True)
def test_a_basket_file_reads_back(con, folder, baskets, separator, quoting, end, is_ragged):
    rows = baskets = sorted(sorted({"milk", *basket}) for basket in baskets)
    if not is_ragged:
        rows = [COLUMNS, *([key, item] for key, basket in enumerate(baskets) for item in basket)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=end).writerows(rows)
    (folder / "a.csv").write_bytes(text.getvalue().encode())
    options = {"shape": "lists", "separator": separator} if is_ragged else COLUMNS
    assert baskets_in(con, folder / "a.csv", **options) == baskets


@given(
    st.tuples(
        spliced('1,a\n1,b\n2,"a"\n2,c\n', NOISE).map("basket,item\n".__add__), st.just(COLUMNS)
    )
    | st.tuples(spliced("a,b\nb\nc,a,b\na\n", NOISE), st.just({"shape": "lists"}))
)
def test_duckdb_and_python_read_a_damaged_file_alike(con, folder, case):
    (folder / "a.csv").write_bytes(case[0].encode())
    found = [None, None]
    for at, encoding in enumerate([None, "utf-8"]):  # With an encoding, Python reads it.
        with suppress(InputError):
            found[at] = baskets_in(con, folder / "a.csv", encoding=encoding, **case[1])
    assert found[0] == found[1]


@given(
    st.lists(st.datetimes(datetime(1970, 1, 1), datetime(2068, 1, 1)), min_size=1, max_size=4),
    st.sampled_from(DAYS),
    st.sampled_from(CLOCKS),
)
def test_dates_are_read_right_unless_the_day_is_in_doubt(con, times, day, clock):
    texts = [each.strftime(day + clock) for each in times]
    expected = [datetime.strptime(text, (day + clock).replace("%-", "%")) for text in texts]
    try:
        assert dates_in(con, texts) == expected
    except InputError as error:
        assert "which number is the day" in str(error)
        assert all(each.day <= 12 for each in times)


@given(
    spliced("13 Mar 2024 9:05 PM", [*"%\0²٣_ 0:İ", "%Y", "+25", "10:10", "9" * 5000]),
    st.sampled_from([None, None, "%", "%Q", "%d%d"]),
)
def test_a_damaged_date_is_read_or_refused_briefly(con, text, date_format):
    try:
        assert dates_in(con, [text], date_format) != [None]
    except InputError as error:
        assert len(str(error)) < 1000


@pytest.mark.parametrize("unit", [" ", "${", "access_key", "postgres", "a://a:", '"', "1"])
def test_long_text_costs_no_more_than_its_length(folder, unit):
    text = f"a{unit * (100_000 // len(unit))}x"
    (folder / "jobs.toml").write_text(f"[jobs.a]\nkind = 'rules'\nsource = '{text}'")
    steps = (default_name, redact, lambda _: read_jobs(folder / "jobs.toml", {}))
    for step in steps:
        with capped(), suppress(InputError):
            step(text)
    with capped(), pytest.raises(InputError):
        WarehouseOptions.parse({"memory_limit": text[1:]})
