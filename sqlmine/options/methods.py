"""Options that say how to mine."""

from fractions import Fraction
from pathlib import Path

from sqlmine.errors import InputError
from sqlmine.options import kinds
from sqlmine.options.declare import Group, Options

_MOST_CHUNKS = 1000
_MINERS = sorted(file.stem for file in Path(__file__).parents[1].glob("frequent/miners/[a-z]*.py"))


class MethodOptions(Options):
    algorithm: str = Group.METHOD.option(
        kinds.choice("auto", *_MINERS),
        "The miner. It changes the time taken, never the rows.",
        default="auto",
    )
    candidates: str = Group.METHOD.option(
        kinds.choice("prefix", "extend"),
        "Apriori's join: prefix is F(k-1) x F(k-1), extend is F(k-1) x F(1). For closed or "
        "maximal sets, it is always prefix.",
        default="prefix",
    )
    chunks: int | None = Group.METHOD.option(
        kinds.whole(),
        "For son and dic: split the baskets into this many chunks, or more if memory needs that.",
    )
    sample: Fraction | None = Group.METHOD.option(
        kinds.share(zero=False),
        "For sampling: about this fraction of the baskets. Default: as the threshold allows.",
    )
    verify: bool = Group.METHOD.option(
        kinds.SWITCH,
        "For sampling: check the sample's findings on all the baskets. Without that, the tables "
        "hold quick estimates.",
        default=True,
    )

    def check(self) -> None:
        super().check()
        if (self.sample or not self.verify) and self.algorithm != "sampling":
            raise InputError(
                f"`{'sample' if self.sample else 'verify'}` is about a sample. Give `algorithm` "
                "sampling, or leave it out."
            )
        if self.chunks and self.algorithm not in ("son", "dic"):
            raise InputError("`chunks` is for `algorithm` son or dic. Give one, or leave it out.")
        if (self.chunks or 1) > _MOST_CHUNKS:
            raise InputError(f"`chunks` can be at most {_MOST_CHUNKS:,}. Give fewer.")
        if self.verify and (self.sample or 1) * _MOST_CHUNKS < 1:
            raise InputError(f"`sample` must be at least {1 / _MOST_CHUNKS} under `verify`.")
        for name, unknown in (("customer", "distinct customers"), ("by", "a small segment")):
            if not self.verify and getattr(self, name, None):
                raise InputError(f"A sample says little of {unknown}. Drop `{name}` or `verify`.")
