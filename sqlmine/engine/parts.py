"""Running a step a part at a time, where DuckDB could not spill enough of it to disk."""

import math
from collections.abc import Callable

from sqlmine.engine.quoting import Name, Sql, name
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace


def in_parts(
    work: Workspace,
    relation: Name | Sql,
    step: Callable[[Name | Sql], Name | Sql],
    *,
    key: str,
    size: float,
) -> Name | Sql:
    """The rows of `step(relation)`, which would take `size` bytes of memory if run in one go.

    Rows that agree in the column `key` reach the step together.
    """
    parts = math.ceil(size / work.budget.memory)
    if parts <= 1:
        return step(relation)
    results = []
    for part in range(parts):
        rows = work.table("engine/parts", relation=relation, key=name(key), parts=parts, part=part)
        result = step(rows)
        results.append(result if isinstance(result, Name) else work.materialise(result))
        work.release(rows)
    return subquery("engine/tables.union", relations=results)
