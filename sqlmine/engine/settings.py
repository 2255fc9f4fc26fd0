"""Holding DuckDB's settings at the values that the SQL is written for, so none changes a result."""

from collections.abc import Callable
from typing import Any

from sqlmine.engine.templates import declarations
from sqlmine.errors import SqlmineError, WarehouseError

_known: list[str] = []  # The settings that this version of DuckDB has. Listing them is slow.


class Settings:
    """Changes are for one connection alone. `run` runs a template on it."""

    def __init__(self, run: Callable[..., list[tuple[Any, ...]]]) -> None:
        self._run = run
        self.set_aside: dict[str, str] = {}  # The user's values.

    def standardise(self) -> None:
        standard = declarations("engine/settings")
        if not _known:
            _known[:] = [row[0] for row in self._run("engine/session.known", settings=[*standard])]
        (values,) = self._run("engine/session.values", settings=_known)
        for setting, value in zip(_known, values, strict=True):
            if value in standard[setting]:
                continue
            self.set_aside[setting] = value
            try:
                self._run("engine/session.change", setting=setting, value=standard[setting][0])
            except SqlmineError as error:
                del self.set_aside[setting]
                raise WarehouseError(
                    f"DuckDB's setting {setting} is {value}, which could change the results, and "
                    f"cannot be set aside. Reset it, or give `db` another connection. {error}"
                ) from None

    def put_back(self) -> None:
        """A value that came from the database's setting goes back to following it."""
        for setting, value in list(self.set_aside.items()):
            self._run("engine/session.change", setting=setting)
            if self._run("engine/session.values", settings=[setting]) != [(value,)]:
                self._run("engine/session.change", setting=setting, value=value)
            del self.set_aside[setting]
