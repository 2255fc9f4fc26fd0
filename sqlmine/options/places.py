"""Telling a path from a database's address, which may hold a password and so is never repeated."""

import re

MOTHERDUCK = ("md:", "motherduck:")
NOT_FILES = (":memory:", *MOTHERDUCK)  # How a `db` starts that DuckDB is given as it is.
SCHEME = re.compile(r"\s*(postgres|mysql|mariadb|sqlite)(?:ql)?(?:\+\w+)?://", re.IGNORECASE)
_ADDRESS = re.compile(
    r"""(?! [.~]{0,2}/[^/] | [a-z]:[/\\] ) \s*   # Those can only be paths.
    (   .*:// | [\w+]{2,}:/ | (jdbc|odbc):
      | (//)?[^/\\:]*:.*@                        # user:password@host
      | .*@[\w.-]+:\d+([/:;?]|$)                 # user@host:port
      | [\w.-]+:\d{4,5}/                         # host:port/database
      | \w[\w\ ]*=[^/\\]*[\s;]\w[\w\ ]*=         # Server=a;Database=b
      | (host|dbname|service|dsn)=[^/\\]*$
      | (.*[\s;?&])?\w*(password|passwd|pwd|secret|token)\s*=
    )""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
# A query, or an address that the reader of a source opens, or refuses in its own words.
_SOURCE = re.compile(
    r"\s*(\(|--|/\*|(select|from|with|values|table|(un)?pivot)[\s*(]|s3://|\w+://[^\s@]*$)",
    re.IGNORECASE,
)


class StrayAddress(ValueError):
    """An address or a connection string stands where it cannot be used."""


def is_address(text: str) -> bool:
    return bool(_ADDRESS.match(text))


def refuse_address(text: str) -> None:
    if is_address(text):
        raise StrayAddress(
            "That looks like an address or a connection string. `db`, `source_db` and `to` take "
            "postgresql://USER@HOST:PORT/DATABASE, or the same with mysql://. For another system, "
            "pass an ADBC connection in Python. If it is a path, start it with ./"
        )


def checked_source(source: object) -> object:
    if isinstance(source, str) and not _SOURCE.match(source) and not SCHEME.match(source):
        refuse_address(source)
    return source
