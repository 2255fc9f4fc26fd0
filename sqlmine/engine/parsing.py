"""Checking the SQL that users write: names, conditions and queries.

sqlglot finds the tokens. The text itself goes to DuckDB as written, so that all of DuckDB's
dialect works and keeps its meaning. sqlglot loads on first use, as most runs have no such SQL.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, TypeVar

import duckdb

from sqlmine.engine.quoting import Name, Sql
from sqlmine.errors import InputError

if TYPE_CHECKING:
    from sqlglot import exp
    from sqlglot.tokenizer_core import Token

E = TypeVar("E", bound="exp.Expr")
_FIX = "Give a table's name, a file, or exactly one SELECT."
_PART = r'"(?:[^"]|"")+"|[^."]+'
_QUERY = re.compile(
    r"[(;*]|^\s*--|^\s*\w+\s.*\b(from|into|table|set)\b|^\s*(select|from|with)\s", re.I | re.S
)


def parse_name(text: str, what: str) -> Name:
    """[database.][schema.]name, where double quotes protect a dot."""
    if not re.fullmatch(rf"({_PART})(\.({_PART})){{0,2}}", text.strip()):
        raise InputError(
            f'{what} "{text}" is not of the form [database.][schema.]name. '
            "Put double quotes around a part that holds a dot."
        )
    parts = re.findall(_PART, text.strip())
    return Name(tuple(p[1:-1].replace('""', '"') if p[0] == '"' else p for p in parts))


def looks_like_statement(text: str) -> bool:
    return bool(_QUERY.search(re.sub(r'^"(?:[^"]|"")+"$', "", text.strip())))


def parse_select(text: str) -> Sql:
    """One SELECT, to stand where a table would."""
    try:
        statements = duckdb.extract_statements(text)
    except duckdb.Error as error:
        raise InputError(f"The source is not valid SQL. {_FIX}\n{error}") from None
    if [each.type for each in statements] != [duckdb.StatementType.SELECT]:
        raise InputError(f"The source is not one SELECT. {_FIX}")
    return parse_query(text, "duckdb")


def parse_query(text: str, dialect: str) -> Sql:
    """One statement, in brackets that it cannot escape. Only a query is valid there."""
    from sqlglot.tokenizer_core import TokenType

    tokens = [
        t for t in tokens_of(text, "The source", dialect) if t.token_type != TokenType.SEMICOLON
    ]
    inside = text[tokens[0].start : tokens[-1].end + 1] if tokens else ""
    if not inside or not _is_enclosed(inside, "The source", dialect):
        raise InputError(f"The source is not one SELECT. {_FIX}")
    return Sql(f"(\n{inside}\n)")


def parse_condition(text: str, what: str, dialect: str = "duckdb") -> Sql:
    """One condition, in brackets that it cannot escape."""
    if not _is_enclosed(text, what, dialect):
        raise InputError(f"{what} must be one SQL condition, such as price > 0, not: {text}")
    return Sql(f"({text}\n)")


def _is_enclosed(text: str, what: str, dialect: str) -> bool:
    from sqlglot.tokenizer_core import TokenType

    depth = 0
    for token in tokens_of(text, what, dialect):
        depth += (token.token_type == TokenType.L_PAREN) - (token.token_type == TokenType.R_PAREN)
        if depth < 0 or token.token_type == TokenType.SEMICOLON:
            return False
    return depth == 0


def columns_in(text: str, what: str) -> set[str]:
    """The columns, in lower case, of a condition that looks at one row alone."""
    from sqlglot import exp

    parse_condition(text, what)
    tree = _tree(text)
    if not isinstance(tree, exp.Condition) or tree.find(
        exp.Query, exp.AggFunc, exp.Window, exp.Star
    ):
        raise InputError(
            f"{what} must be a plain condition on one row, such as lift > 2, with no subquery, "
            f"aggregate or window. It is: {text}"
        )
    return {column.name.lower() for column in tree.find_all(exp.Column)}


def found_in(text: str, kind: type[E], dialect: str = "duckdb") -> list[E]:
    """The parts of this kind, if sqlglot can parse the text. DuckDB has the last word on that."""
    tree = _tree(text, dialect)
    return list(tree.find_all(kind)) if tree else []


def _tree(text: str, dialect: str = "duckdb") -> exp.Expr | None:
    import sqlglot
    from sqlglot.errors import SqlglotError

    try:
        return sqlglot.parse_one(text, read=dialect)
    except (SqlglotError, RecursionError):
        return None


def has_subquery(text: str, what: str) -> bool:
    from sqlglot.tokenizer_core import TokenType

    return any(
        token.token_type in (TokenType.SELECT, TokenType.FROM) for token in tokens_of(text, what)
    )


def tokens_of(text: str, what: str, dialect: str = "duckdb") -> list[Token]:
    import sqlglot
    from sqlglot.errors import SqlglotError

    try:
        return sqlglot.tokenize(text, read=dialect)
    except SqlglotError:
        raise InputError(f"{what} has a quote or a comment that never closes: {text}") from None
