"""Making text fit for a terminal."""

import re
from functools import cache

from sqlmine.verbs import VERBS

# Control characters, and those that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def inert(text: str) -> str:
    """Users' text with anything that a terminal would act on spelled out."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def for_terminal(message: str) -> str:
    """A message, with each `option` as its flag."""
    flagged = re.sub(r"`(\w+)`", lambda m: flag(m[1]) if m[1] in _options() else m[0], message)
    return "\n".join(map(inert, flagged.split("\n")))


@cache
def _options() -> set[str]:
    shown = {"limit", "format", "order_by", "to", "output"}
    return shown.union(*(verb.options.declared() for verb in VERBS.values()))
