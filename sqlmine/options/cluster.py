"""The option that sends the mining to a Spark cluster."""

from dataclasses import dataclass

from sqlmine.errors import InputError, redact
from sqlmine.options import kinds
from sqlmine.options.declare import Group, Options, option


@dataclass(frozen=True, kw_only=True)
class ClusterOptions(Options):
    spark: str | None = option(
        kinds.text("MASTER", "a Spark master's address, such as spark://host:7077 or local[4]"),
        "Mine on the Spark cluster at this master address, such as spark://host:7077, yarn or "
        "local[4]. Leave it out when the source is a Spark DataFrame. Not for streams.",
        group=Group.METHOD,
    )

    def check(self) -> None:
        super().check()
        if self.spark and hasattr(self, "batch"):
            raise InputError("A stream keeps and mines its batches in DuckDB. Leave `spark` out.")
        # Spark would print the address, and put it on a command line that any user can list.
        if self.spark and ("@" in self.spark or redact(self.spark) != self.spark):
            raise InputError(
                "`spark` holds a user name or a password, which Spark would write to its logs. "
                "Give the address alone, and put the credentials in spark-defaults.conf."
            )
