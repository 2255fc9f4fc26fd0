import socket
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest

import sqlmine
from sqlmine.errors import redact
from tests.support import COLUMNS, command, lines, missing, random_baskets

BASKETS = [["a", "b"], ["a", "b"], ["a", "c"], ["d"]]
COUNTS = "select (select count(*) from shop_rules), (select count(*) from shop_itemsets)"


def mine(db, baskets=BASKETS, into="shop", **options):
    return sqlmine.rules(lines(baskets), db=db, into=into, min_count=1, **COLUMNS, **options)


def test_the_rows_arrive_and_sqlalchemy_reflects_them(con, address, pg):
    try:
        import sqlalchemy
    except ImportError:
        missing("needs SQLAlchemy")
    mine(con)
    assert sqlmine.export("shop", to=address, db=con)["public.shop_rules"] == 4
    query = "select {} from shop_rules order by antecedent, consequent"
    same = query.format("rule_id, antecedent, antecedent_label, count, lift, is_productive")
    assert pg.execute(same).fetchall() == con.sql(same).fetchall()
    assert pg.execute(query.format("conviction")).fetchall()[2:] == [(None,), (None,)]
    engine = sqlalchemy.create_engine(address.replace("://", "+psycopg://"))
    reflected = sqlalchemy.MetaData()
    reflected.reflect(engine)
    engine.dispose()
    assert len(reflected.tables) == 8  # With the log and sqlmine_tables.
    rules = reflected.tables["shop_rules"]
    assert rules.comment.startswith("One row per association rule")
    assert isinstance(rules.c.antecedent.type, sqlalchemy.ARRAY)
    assert "NULL stands for infinity" in rules.c.conviction.comment


@pytest.mark.parametrize(
    "items",
    [
        r"""['NULL', 'a"b\c', '{x,y}', E'\n\\.\n', 'é 🍞', '%s']""",
        "[-1, 2]::tinyint[]",
        f"[1, {2**100}]::hugeint[]",
        "[1.10, 2.25]::decimal(9, 2)[]",
        "['0.1', 'inf']::double[]",
        "[true, false]",
        "['2024-02-29', '1999-01-01']::date[]",
        "['2024-02-29 01:02:03.456', '1999-01-01']::timestamp[]",
        "['2024-02-29 01:02:03+02', '1999-01-01 00:00:00+00']::timestamptz[]",
        "['01:02:03', '04:05:06']::time[]",
        "[interval 1 day, interval 90 minute]",
        "[md5('a')::uuid, md5('b')::uuid]",
        r"['\x00\xFF'::blob, 'a'::blob]",
        "['x', 'y']::enum('x', 'y')[]",
    ],
)
def test_items_keep_their_type(con, address, pg, items):
    sqlmine.itemsets(
        f"select 1 as basket, unnest({items}) as item", db=con, into="t", min_count=1, **COLUMNS
    )
    sqlmine.export("t", to=address, db=con)
    for query in ["select item from t_items", "select items from t_itemsets"]:
        assert pg.execute(query).fetchall() == con.sql(query).fetchall() != []


def test_every_verbs_tables_go_with_the_name(con, address, pg):
    baskets = lines(random_baskets(1, 80, 8, 4))
    options = {"db": con, "into": "shop", **COLUMNS}
    results = [
        sqlmine.rules(baskets, changes=True, min_count=5, **options),
        sqlmine.negative(baskets, min_count=20, **options),
        sqlmine.recommend("shop", baskets, **options),
        sqlmine.profile(baskets, db=con, into="shop"),
    ]
    written = sqlmine.export("shop", to=address, db=con)
    assert set(written) == {f"public.shop_{kind}" for each in results for kind in each.tables}
    for table in written:
        count = f"select count(*) from {table.removeprefix('public.')}"
        assert pg.execute(count).fetchall() == con.sql(count).fetchall()


def test_ragged_lists_nul_and_empty_text(con, address, pg):
    mine(con, into="analytics.Shop")
    con.execute(
        """alter table analytics.shop_items add nest varchar[][];
        alter table analytics.shop_items add nothing int[];
        update analytics.shop_items
        set nest = [['a"' || chr(0)], ['b', 'c']], nothing = [], label = '', count = null"""
    )
    sqlmine.export("analytics.Shop", to=address, db=con)
    found = pg.execute('select distinct nest, "nothing", label, count from analytics.Shop_items')
    assert found.fetchall() == [([['a"␀'], ["b", "c"]], [], "", None)]


def test_views_survive_columns_that_come_and_go(con, address, pg):
    mine(con)
    sqlmine.export("shop", to=address, db=con)
    pg.execute("create view strong as select antecedent, lift, cosine from shop_rules")
    mine(con, [["x", "y"]], measures="p_value")
    sqlmine.export("shop", to=address, db=con)
    assert pg.execute("select max(p_value) from shop_rules").fetchall() == [(1,)]
    assert sorted(pg.execute("select * from strong")) == [(["x"], 1, 1), (["y"], 1, 1)]
    mine(con, [["x", "y"]], columns=["antecedent", "lift"])
    sqlmine.export("shop", to=address, db=con)
    assert sorted(pg.execute("select * from shop_rules")) == [(["x"], 1, None), (["y"], 1, None)]

    mine(con, [[1, 2]])
    with pytest.raises(sqlmine.InputError, match="view strong"):
        sqlmine.export("shop", to=address, db=con)
    pg.execute("drop view strong")
    sqlmine.export("shop", to=address, db=con)
    assert sorted(pg.execute("select antecedent from shop_rules")) == [([1],), ([2],)]


def test_a_reader_sees_only_whole_results_while_exports_race(con, address, pg):
    versions = []
    for seed in (1, 2):
        con.execute(f"attach ':memory:' as v{seed}")
        counts = mine(con, random_baskets(seed, 60, 20, 6), f"v{seed}.shop").run.row_counts
        versions.append((counts["rules"], counts["itemsets"]))
    sqlmine.export("v1.shop", to=address, db=con)
    seen, done = {pg.execute(COUNTS).fetchone()}, threading.Event()

    def read():
        while not done.is_set():
            seen.add(pg.execute(COUNTS).fetchone())

    with ThreadPoolExecutor(3) as pool:
        reader = pool.submit(read)
        try:
            names = ["v2.shop", "v1.shop"] * 2
            list(pool.map(lambda n: sqlmine.export(n, to=address, db=con.cursor()), names))
            sqlmine.export("v2.shop", to=address, db=con)
        finally:
            done.set()
        reader.result()
    assert seen | {pg.execute(COUNTS).fetchone()} == set(versions)


@pytest.mark.parametrize(
    ("obstacle", "message"),
    [
        ("alter table shop_itemsets add check (label <> 'y')", "violates check constraint"),
        ("comment on table shop_itemsets is 'Mine now'", "in the way"),
        ("begin; lock shop_itemsets in share mode", "locked"),
    ],
)
def test_a_failure_leaves_the_old_tables(con, address, pg, obstacle, message):
    mine(con)
    sqlmine.export("shop", to=address, db=con)
    before = pg.execute(COUNTS).fetchall()
    mine(con, [["x", "y"]])
    pg.execute(obstacle)
    with pytest.raises(sqlmine.SqlmineError, match=message):
        sqlmine.export("shop", to=f"{address}?options=-clock_timeout%3D200", db=con)
    assert pg.execute(COUNTS).fetchall() == before


def test_a_name_that_postgres_would_cut_short_is_refused(con, address):
    mine(con, into="n" * 60)
    with pytest.raises(sqlmine.InputError, match="63 bytes"):
        sqlmine.export("n" * 60, to=address, db=con)


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://miner:hush@{}/postgres",
        "postgresql://miner:hush'hush@{}/postgres",
        "postgresql://miner:hush hush@{}/postgres",
        "postgresql://miner:hush@hush@{}/postgres",
        "postgresql://miner:hush/hush@{}/postgres",
        "postgresql://miner:hush%zz@{}/postgres",
        "postgresql://{}/postgres?user=miner&password=hush'hush",
        "postgresql://{}/postgres?user=miner&sslpassword=hush&nonsense=1",
    ],
)
def test_the_password_is_in_no_message(con, address, form):
    mine(con)
    wrong = form.format(address.rpartition("@")[2].partition("/")[0])
    with pytest.raises(sqlmine.SqlmineError, match=r"`to`|PGPASSWORD") as raised:
        sqlmine.export("shop", to=wrong, db=con)
    assert "hush" not in "".join(traceback.format_exception(raised.value)) + redact(wrong)


def test_the_command_explains_an_unreachable_server(shop):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        to = f"postgresql://miner:hush@127.0.0.1:{deaf.getsockname()[1]}/shop"
        ran = command("export", "shop", "--db", "demo.duckdb", "--to", to, cwd=shop)
    assert ran.returncode == 1
    assert ran.stderr.startswith("Error: Cannot connect to PostgreSQL")
    assert "hush" not in ran.stderr


def test_a_job_exports_and_logs_a_wrong_password_without_it(con, address, pg, tmp_path):
    mine(con, into="old")
    file = tmp_path / "jobs.toml"
    file.write_text("""[jobs.shop]
        kind = "rules"
        source = "select rule_id as basket, item from old_rule_items"
        basket = "basket"
        item = "item"
        min_count = 1
        export = "${to}"
    """)
    written = sqlmine.run(file, db=con, vars={"to": address})["shop"].row_counts
    assert pg.execute(COUNTS).fetchone() == (4, written["itemsets"])
    wrong = f"postgresql://miner:hunter2@{address.partition('@')[2]}"
    with pytest.raises(sqlmine.SqlmineError, match=r"PGPASSWORD or ~/\.pgpass") as failure:
        sqlmine.run(file, db=con, vars={"to": wrong})
    (logged,) = con.sql("from sqlmine_runs where verb = 'export'").fetchall()
    assert "authentication failed" in str(logged)
    assert "hunter2" not in f"{logged} {failure.value}"


@pytest.fixture(params=["this format", "format 2"])
def exported(request, con, address, pg):
    """shop, with p_value. An export of format 2 did not list its columns in the table's comment."""
    mine(con, measures="p_value")
    sqlmine.export("shop", to=address, db=con)
    if request.param == "format 2":
        comment = "select comment from duckdb_tables() where table_name = 'shop_rules'"
        pg.execute(f"comment on table shop_rules is $${con.sql(comment).fetchall()[0][0]}$$")


@pytest.mark.parametrize(
    "column", ["note text", "value int", "seen boolean default false", "odds_ratio int"]
)
def test_values_in_a_users_column_are_never_lost(con, address, pg, exported, column):
    name = column.split()[0]
    pg.execute(f"alter table shop_rules add {column}; update shop_rules set {name} = '1'")
    before = pg.execute("select * from shop_rules").fetchall()
    mine(con, [["x", "y"]], measures="odds_ratio")
    with pytest.raises(sqlmine.InputError, match=f'"{name}".*sqlmine did not add'):
        sqlmine.export("shop", to=address, db=con)
    assert pg.execute("select * from shop_rules").fetchall() == before


def test_a_users_empty_and_generated_columns_stay(con, address, pg, exported):
    pg.execute(
        """alter table shop_rules add note text;
        alter table shop_rules add twice bigint generated always as (2 * count) stored;
        comment on column shop_rules.note is 'Ours.';
        comment on column shop_rules.lift is 'Ours.'"""
    )
    mine(con, [["x", "y"]])
    for _ in range(2):
        sqlmine.export("shop", to=address, db=con)
    assert pg.execute("select note, twice from shop_rules").fetchall() == [(None, 2)] * 2
    assert "p_value" not in [each.name for each in pg.execute("table shop_rules").description]


def test_an_empty_source_in_a_new_warehouse_leaves_the_rows_unless_asked(address, pg):
    sqlmine.export(mine(None), to=address)
    with pytest.raises(sqlmine.InputError, match="`allow_empty`"):
        sqlmine.export(mine(None, []), to=address)
    assert pg.execute(COUNTS).fetchall() == [(4, 6)]
    sqlmine.export(mine(None, [], allow_empty=True), to=address)
    assert pg.execute(COUNTS).fetchall() == [(0, 0)]
