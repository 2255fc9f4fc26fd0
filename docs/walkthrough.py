"""The SQL and the rows of docs/walkthrough.md, taken from a real run on its five baskets."""

import re
from functools import cache, partial

import duckdb

from docs.markdown import table
from sqlmine.engine.observer import Observer
from sqlmine.verbs import VERBS

BASKETS = [
    ["bread", "butter", "eggs"],
    ["bread", "jam", "tea"],
    ["bread", "jam", "milk", "tea"],
    ["milk", "tea"],
    ["butter", "jam", "milk"],
]
_OPTIONS = {"min_count": 2, "min_confidence": 0.8, "algorithm": "apriori", "threads": 1}
_SCRATCH = re.compile(r'"temp"\."main"\."sqlmine_[0-9a-f]+_(\d+_\w+)"')
_CONTINGENCY = "-- One row per rule X -> Y, with its contingency table"


class _Recorder(Observer):
    """Keeps each statement, and a copy of each scratch table under a name without the run's id."""

    def __init__(self, connection):
        self.connection, self.statements, self.last = connection, [], None

    def statement(self, sql):
        if self.last:
            self.connection.execute(
                f"create table {_SCRATCH.sub(_name, self.last)} as from {self.last}"
            )
        made = re.match(r"create temporary table (\S+) as", sql)
        self.last = made and made[1]
        self.statements.append(_SCRATCH.sub(_name, sql))


def _name(scratch):
    number, purpose = scratch[1].split("_", 1)
    return f"{purpose}_{number}"


@cache
def _run():
    connection, verb = duckdb.connect(), VERBS["rules"]
    connection.execute("set threads = 1")
    recorder = _Recorder(connection)
    columns = ["antecedent", "consequent", "count", "support", "confidence", "lift"]
    options = verb.options.parse({"db": connection, "into": "five", "columns": columns, **_OPTIONS})
    verb.execute(BASKETS, options, recorder)
    return connection, recorder.statements


def _made(step):
    """The name and the query of the last scratch table of this step that has rows."""
    connection, statements = _run()
    pattern = re.compile(rf"create temporary table ({step}_\d+) as\n(.*)", re.S)
    found = filter(None, map(pattern.match, reversed(statements)))
    return next(each.groups() for each in found if connection.table(each[1]).fetchall())


def _shown(sql, rows):
    relation = _run()[0].sql(rows)
    cells = ([str(value) for value in row] for row in relation.fetchall())
    tidy = re.sub(r"\n\s*\n\)", "\n)", sql).strip()
    return (f"```sql\n{tidy}\n```\n\n" if sql else "") + table(relation.columns, cells)


def _spelled(*codes):
    items = f"(select list(item order by code) from {_made('plain_vocabulary')[0]})"
    return f"array_to_string(list_select({items}, {' || '.join(codes)}), ', ')"


def _itemset(made):
    """A column that spells out the itemsets of this table, if it has any."""
    codes = [column for column in _run()[0].table(made).columns if column.startswith("code_")]
    return _spelled(f"[{', '.join(codes)}]") + " as itemset, " if codes else ""


def _step(step, columns, with_sql=True, order="all"):
    made, sql = _made(step)
    rows = f"select {_itemset(made)}{columns} from {made} order by {order}"
    return _shown(sql if with_sql else "", rows)


def _prune():
    (made, sql), (joined, _) = _made("prune"), _made("join")
    rows = f"""select {_itemset(joined)}rowid as id, parent_id, last_item from {joined}
        where rowid in (select id from {made}) order by id"""
    return _shown(sql, rows)


def _numbered(column):
    sets = _made("stored")[0]
    return f"(select {_spelled('codes')} from {sets} as sets where sets.id = {column})"


def _sides():
    return f"{_numbered('antecedent')} as X, {_numbered('consequent')} as Y"


def _subsets():
    rows = f"""select {_numbered("links.id")} as itemset, {_spelled("[links.code]")} as item,
        {_numbered("rest")} as rest, rest_count
        from {_made("subsets")[0]} as links where size = 3 order by 2"""
    return _shown("", rows)


def _contingency():
    (statement,) = (each for each in _run()[1] if _CONTINGENCY in each)
    query = statement[statement.index(_CONTINGENCY) :]
    ends = (
        i for i, c in enumerate(query) if c == ")" and query[:i].count("(") == query[:i].count(")")
    )
    query = query[: next(ends)]
    return _shown(query, f"select {_sides()}, n, f11, f10, f01, f00 from ({query}) order by 1, 2")


def _rules():
    made, sql = _made("split")
    return _shown(sql, f"select {_sides()}, count, antecedent_count from {made} order by 1, 2")


_MEASURES = """select array_to_string(antecedent, ', ') as antecedent, consequent[1] as consequent,
    count, support, confidence, round(lift, 2) as lift from five_rules order by 1, 2"""
PARTS = {
    "five baskets": lambda: table(
        ["Basket", "Items"], ([str(n), ", ".join(each)] for n, each in enumerate(BASKETS, 1))
    ),
    "vocabulary": partial(_step, "plain_vocabulary", "item, rank, code", with_sql=False),
    "level 1": partial(_step, "items", "id, count", with_sql=False),
    "level 2": partial(_step, "allowed", "id, parent_id, last_item, count", with_sql=False),
    "join": partial(_step, "join", "rowid as id, parent_id, last_item, parent_count", order="id"),
    "prune": _prune,
    "count": partial(_step, "count", "id, count"),
    "subsets": _subsets,
    "rules": _rules,
    "contingency": _contingency,
    "measures": lambda: _shown("", _MEASURES),
}
