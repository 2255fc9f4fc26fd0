"""Every expected failure, and the wording that error messages share.

A message writes an option as `name`, in backticks, so that the command can show it as a flag.
"""

import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_SECRETS = re.compile(
    r"""((?:postgres|mysql|mariadb)[\w+]{0,30}://[^:/\s]*:(?!\d+/)).{0,4096}(?=@)
      | (://[^:/\s']*:)\S{0,4096}(?=@)
      | ([?&]\w*password=)[^\s&]*[^\s&'"]
      | (\b(?:\w*password|passwd|pwd|secret|\w*token|signature|sig|credential
          |\w*access_?key\w{0,30})\s*=\s*)
        (?:''(?:(?!'').)*''|'[^']*'|[^\s'"&;]+)""",
    re.IGNORECASE | re.VERBOSE,
)


class SqlmineError(Exception):
    """A failure whose message names the cause and the fix."""

    exit_status = 1

    def __init__(self, message: str) -> None:
        # It may start with what a source is called, such as "the query".
        super().__init__(redact(re.sub("^the (?=query|\\w+ [A-Z])", "The ", message)))


class InputError(SqlmineError):
    """The source or the options are at fault."""

    exit_status = 2


class TooManyPatterns(InputError):
    """A result would pass `max_patterns`."""


class WarehouseError(SqlmineError):
    """The database cannot do the job: it is locked, read-only, full or out of memory."""


@contextmanager
def needing_threads() -> Iterator[None]:
    """Python's thread pools take no more work once the main thread has ended."""
    try:
        yield
    except RuntimeError as error:
        if not re.search("(after|at) (interpreter )?shutdown", str(error)):
            raise
        raise SqlmineError(
            "Python is shutting down, since its main thread has ended. "
            "Call join() on the thread that runs sqlmine before then."
        ) from None


def redact(text: str) -> str:
    """Hide the passwords in addresses and connection strings."""
    return _SECRETS.sub(lambda found: found[found.lastindex or 0] + "***", text)


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that was most likely meant, if any is close."""
    by_folded = {each.casefold(): each for each in known}
    close = difflib.get_close_matches(word.casefold(), by_folded, n=1)
    return by_folded[close[0]] if close else None


def did_you_mean(word: str, known: Iterable[str], option: str | None = None) -> str:
    """A sentence to append to a message, or nothing if no known word is close."""
    meant = nearest(word, known)
    if meant is None:
        return ""
    return f" Did you mean `{option}` {meant}?" if option else f" Did you mean {meant}?"


def listing(words: Iterable[str], most: int = 30) -> str:
    """The words with commas between, cut short if there are very many."""
    every = list(words)
    rest = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(every[:most]) + rest


def counted(number: int, noun: str) -> str:
    """1 basket; 2,000 baskets."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
