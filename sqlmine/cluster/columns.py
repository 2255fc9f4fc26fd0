"""Which columns of a Spark DataFrame a run reads, and how its rows are partitioned."""

from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from typing import Any

from pyspark.sql import functions

from sqlmine.cluster.parts import number_of_parts
from sqlmine.engine.quoting import name
from sqlmine.errors import InputError
from sqlmine.inputs.roles import QUANTITY_NAMES, columns_named, columns_of, reads_any_column
from sqlmine.inputs.table import Source
from sqlmine.options.mining import MiningOptions

_CHARACTERS_PER_ITEM = 4  # Few, so that a part of lists in text is not too large.
_MOST_SAMPLED = 100_000  # Rows.


@dataclass(frozen=True)
class FrameColumns:
    frame: Any  # The columns are named by position: Spark trips on a dot, or a repeated name.
    names: list[str]
    keys: list[str]
    options: MiningOptions  # With `item` as the frame spells it.

    def partitioned(self) -> tuple[Any, int]:
        """The frame with each basket whole in one partition, and the number of those."""
        item = self._column(str(self.options.item))
        lines = functions.lit(1)
        if _is_array(self.frame.select(item).dtypes[0][1]):
            lines += functions.coalesce(functions.array_size(item), functions.lit(0))
        elif self.options.separator:
            lines += (
                functions.coalesce(functions.length(item), functions.lit(0)) / _CHARACTERS_PER_ITEM
            )
        total = int(self.frame.agg(functions.sum(lines)).collect()[0][0] or 0)
        number = number_of_parts(self.frame.sparkSession, total, self.options)
        if not self.keys:
            return self.frame.repartition(number), number
        keys = [self._column(key) for key in self.keys]
        # Rows with no basket are only counted, and would otherwise all go to one task.
        scatter = functions.when(reduce(or_, (key.isNull() for key in keys)), item)
        return self.frame.repartition(number, *keys, scatter), number

    def first_baskets(self, rows: int) -> Any:
        """All the lines of the baskets that are in so many first rows."""
        hashed = self.frame.withColumn("key", functions.xxhash64(*map(self._column, self.keys)))
        first = functions.broadcast(hashed.limit(rows).select("key"))
        return hashed.join(first, "key", "semi").drop("key").limit(_MOST_SAMPLED)

    def _column(self, column: str) -> Any:
        return self.frame[self.names.index(column)]


def choose_columns(frame: Any, title: str, options: MiningOptions) -> FrameColumns:
    if options.blank_keys == "fill" or options.order_key:
        raise InputError(
            f"Spark would read {title} in parts that each hold whole baskets, so it cannot apply "
            "`blank_keys` fill or `order_key`. Fill those cells in first."
        )
    source = Source(title, name(), dict(frame.dtypes))
    keys = [str(source.column(column, "basket")) for column in options.basket or ()]
    others = [(option, column) for option, column, _ in options.carried()]
    others += [(option, getattr(options, option)) for option in ("label", "quantity")]
    taken = keys + [c for option, text in others if text for c in columns_of(source, option, text)]
    item = str(source.column(options.item or _only_array(source, taken, options), "item"))
    if options.shape == "lists" and not options.separator and not _is_array(source.types[item]):
        raise InputError(
            f'Spark\'s executors do not infer how "{item}" separates its items. Give `separator`, '
            "or split it into an array."
        )
    words = columns_named(source, options.where, "`where`")
    if reads_any_column(options.where):
        words = list(source.types)
    words += options.order_fields or ()
    wanted = [*taken, item, *filter(None, map(source.find, [*words, *QUANTITY_NAMES]))]
    names = list(dict.fromkeys(wanted))
    numbered = frame.toDF(*(f"_{place}" for place in range(len(frame.columns))))
    chosen = numbered.select(*(f"_{frame.columns.index(column)}" for column in names))
    return FrameColumns(chosen, names, keys, replace(options, item=item))


def _only_array(source: Source, taken: list[str], options: MiningOptions) -> str | None:
    free = [column for column in source.types if column not in taken]
    arrays = [column for column in free if _is_array(source.types[column])]
    is_meant = options.shape == "lists" or (not options.shape and arrays == free)
    return arrays[0] if is_meant and len(arrays) == 1 else None


def _is_array(spark_type: str) -> bool:
    return spark_type.startswith("array<")
