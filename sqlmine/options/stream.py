"""Options of the `stream` verb."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from sqlmine.errors import InputError
from sqlmine.options import kinds
from sqlmine.options.declare import option
from sqlmine.options.rules import RuleOptions


@dataclass(frozen=True, kw_only=True)
class StreamOptions(RuleOptions):
    batch: str | None = option(
        kinds.COLUMN, "The column that names the batch, such as the day. It joins the basket's key."
    )
    last: int | None = option(kinds.whole(), "How many of the latest batches count. Default: all.")
    forget: tuple[str, ...] | None = option(
        kinds.several(replace(kinds.ITEM, metavar="BATCH", wanted="a batch")),
        "Delete this batch from the stream, and skip its rows in the source.",
    )
    restart: bool | None = option(
        kinds.SWITCH,
        "Forget every batch taken in, even those that the source no longer has, and start again.",
    )

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        """A stream tracks its changes, unless it asks for its main table alone."""
        tracks = given.get("changes") is None and not given.get("columns")
        return super().parse({**given, "changes": True} if tracks else given)

    def check(self) -> None:
        super().check()
        if self.batch is None:
            raise InputError("Give `batch`, the column that says which batch a row is in.")
