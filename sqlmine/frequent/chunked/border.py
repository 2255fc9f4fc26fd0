"""The negative border: the sets not yet counted whose subsets are all frequent."""

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent.chunked.passes import Passes


def border(passes: Passes, frequent: Name | Sql, known: Name | Sql, least_size: int = 3) -> Table:
    """Its sets of `least_size` or more. Past the most that a run may find, the rest must wait."""
    most = passes.goal.max_found + 1
    return passes.step("border", frequent=frequent, known=known, least_size=least_size, most=most)


def complete(passes: Passes, counted: Name | Sql, least_size: int = 3) -> Name | Sql:
    """Count the border until none of it is frequent. The pairs must be settled already."""
    parts = [counted]
    while True:
        counted = passes.query("union", parts=parts)
        passes.check(counted)
        candidates = border(passes, passes.frequent(counted), counted, least_size)
        if not candidates.row_count:
            return counted
        parts.append(passes.count(candidates))
        if candidates.row_count <= passes.goal.max_found:
            smallest = passes.work.value(
                "frequent/chunked/smallest", sets=passes.frequent(parts[-1])
            )
            if not smallest:
                return passes.query("union", parts=parts)
            least_size = smallest + 1


def refuse_explosion(passes: Passes) -> None:
    """Stop if a chunk has too many itemsets even far above its share of the threshold."""
    try:
        passes.survey("ceiling")
    except TooManyPatterns:
        raise passes.goal.too_many(passes.goal.max_found) from None
