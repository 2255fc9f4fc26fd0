"""Declaring an option, and checking what a user gave against the declarations."""

import dataclasses
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cache
from typing import Any, Self, dataclass_transform

from sqlmine.errors import InputError, did_you_mean, redact
from sqlmine.options.kinds import Kind
from sqlmine.options.places import StrayAddress

_THRESHOLDS = " Rules take `min_confidence`, `min_lift`, or `having` for any other measure."
_FROM_MLXTEND = {
    "max_len": " Use `max_size`.",
    "metric": _THRESHOLDS,
    "min_threshold": _THRESHOLDS,
    "return_metrics": " Rules take `measures`.",
    "use_colnames": " Leave it out: items always keep their names.",
}
# Each of these leads its group. The others follow as declared, those of base classes first.
_LEADING = ("basket", "object", "time", "batch", "item", "include", "exclude", "by", "algorithm")


class Group(Enum):
    """What an option is for: its heading in --help and in the manual, in the order shown."""

    READ = "What to read"
    THRESHOLDS = "Thresholds and sizes"
    ITEMS = "Which items and baskets"
    RULES = "Rules"
    TIME = "Time in sequences"
    BATCHES = "Batches of a stream"
    WRITE = "Where and what to write"
    ATTRIBUTES = "Columns as attributes"
    FILES = "Awkward files"
    METHOD = "Method and memory"

    def option(self, kind: Kind, help: str, default: Any = None) -> Any:
        """Declare a field of an `Options` class.

        A default that is no plain value goes at the end of `help`, after "Default:".
        """
        metadata = {"kind": kind, "help": help, "group": self}
        return dataclasses.field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Option:
    name: str
    kind: Kind
    help: str = ""
    default: Any = None
    group: Group | None = None

    @property
    def shown_default(self) -> Any:
        return float(self.default) if isinstance(self.default, Fraction) else self.default

    @property
    def full_help(self) -> str:
        return self.help + ("" if self.default is None else f" Default: {self.shown_default}.")

    def parse(self, value: Any) -> Any:
        try:
            return self.kind.parse(value)
        except StrayAddress as error:
            raise InputError(f"`{self.name}` must be {self.kind.wanted}. {error}") from None
        except (TypeError, ValueError):
            # Python refuses to print a whole number of thousands of digits.
            is_huge = isinstance(value, int) and value.bit_length() > 600
            shown = "one so large" if is_huge else f"{value!r:.200}"
            raise InputError(f"`{self.name}` must be {self.kind.wanted}, not {shown}.") from None


@dataclass_transform(frozen_default=True, kw_only_default=True)
@dataclass(frozen=True, eq=False, repr=False)
class Options:
    """Options that belong together. A verb's options inherit from each such class that it takes."""

    def __init_subclass__(cls) -> None:
        # Those two methods are slow to generate, and the second would show a password in `db`.
        dataclass(frozen=True, kw_only=True, eq=False, repr=False)(cls)

    @classmethod
    @cache
    def declared(cls) -> dict[str, Option]:
        return {
            field.name: Option(field.name, default=field.default, **field.metadata)
            for field in dataclasses.fields(cls)
        }

    @classmethod
    def grouped(cls) -> dict[Group, list[Option]]:
        """The options by purpose."""
        declared = cls.declared()
        ordered = {name: declared[name] for name in _LEADING if name in declared} | declared
        groups = {group: [o for o in ordered.values() if o.group is group] for group in Group}
        return {group: options for group, options in groups.items() if options}

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        """Checked options. None means that the option was not given."""
        declared = cls.declared()
        for name in given:
            if name not in declared:
                known = (f"`{each}`" for each in declared)
                hint = _FROM_MLXTEND.get(name) or did_you_mean(name, known)
                raise InputError(f'There is no option "{name}".{hint}')
        options = cls(**{k: declared[k].parse(v) for k, v in given.items() if v is not None})
        options.check()
        return options

    def check(self) -> None:
        """Refuse options that contradict each other. Each class extends this."""

    def to_json(self) -> str:
        """The options that have a value, for the run log."""
        values = {name: getattr(self, name) for name in self.declared() if name != "db"}
        plain = {name: _plain(value) for name, value in values.items() if value is not None}
        return json.dumps(plain, ensure_ascii=False)


def _plain(value: Any) -> Any:
    if isinstance(value, Fraction):
        return float(value)
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    if isinstance(value, str | os.PathLike):
        return redact(os.fspath(value))
    return value if isinstance(value, int | float) else {"object": type(value).__name__}
