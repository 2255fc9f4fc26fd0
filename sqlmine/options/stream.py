"""Options of the `stream` verb."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

from sqlmine.errors import InputError
from sqlmine.options import kinds
from sqlmine.options.declare import Group
from sqlmine.options.rules import RuleOptions


class StreamOptions(RuleOptions):
    batch: str | None = Group.READ.option(
        kinds.COLUMN,
        "The column that names the batch, such as the day. Required. One basket key in two batches "
        "is two baskets.",
    )
    last: int | None = Group.BATCHES.option(
        kinds.whole(), "How many of the latest batches count. Default: all."
    )
    delivery: str | None = Group.BATCHES.option(
        kinds.choice("late", "rolling", "whole"),
        "What to do when the source has other rows for a batch that is already stored. late: add "
        "them to the stored rows. rolling: the source drops its oldest rows, so keep those. whole: "
        "replace the batch, and delete the rows that the source lacks. Default: whole if the "
        "source plainly has the whole batch; otherwise stop.",
    )
    forget: tuple[str, ...] | None = Group.BATCHES.option(
        kinds.several(replace(kinds.ITEM, metavar="BATCH", wanted="a batch")),
        "Delete this batch from the stream, and skip its rows in the source.",
    )
    restart: bool | None = Group.BATCHES.option(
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
        if self.spark:
            raise InputError("A stream keeps and mines its batches in DuckDB. Leave `spark` out.")
        if self.holdout:
            raise InputError(
                "A stream mines all of its batches. Leave `holdout` out, and run validate on a new "
                "batch before the stream takes it in."
            )
        if self.batch is None:
            raise InputError("Give `batch`, the column that says which batch a row is in.")
        if self.into is None:
            raise InputError(
                "A stream keeps its batches in the warehouse, so it cannot be temporary. Give "
                "`into`, the name that the next run will find them under."
            )
        if self.delivery == "late" and not self.basket:
            raise InputError(
                "`delivery` late needs `basket`, to tell a late row from one that is stored "
                "already. Give a column that identifies each row."
            )
