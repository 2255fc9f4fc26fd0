"""Each basket's target, checked, and the summary's sentence on it."""

from sqlmine.catalog.display import formatted
from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, counted
from sqlmine.frequent.population import Population, carried
from sqlmine.options.drivers import ExplainOptions
from sqlmine.profiling.attribute import spelled

_LARGEST = 1e28


def basket_targets(work: Workspace, population: Population, options: ExplainOptions) -> Table:
    """A row per basket: its segment, its target, and its total of `value`, or 0."""
    shape, subject = population.baskets.reading.shape, f'`target` "{options.target}"'
    targets = work.table(
        "drivers/targets.by_basket",
        lines=population.baskets.carried,
        segments=population.segments,
        target=Sql(f"carried_{len(options.carried())}"),
        value=carried(options.for_population, "value"),
        has_amounts=shape == "lines",
    )
    if not targets.row_count:
        work.notes.append("The tables are empty: no basket has a target.")
        return targets
    low, high, mean, is_yes_or_no, yes, control, test, mixed, mixed_value, varying = work.row(
        "drivers/targets.survey", targets=targets
    )
    if mixed:
        raise InputError(
            f"{subject} needs one value for each basket, but is both {spelled(mixed[0])} and "
            f"{spelled(mixed[1])} in one. Name a column of the basket or, in a SELECT, make one, "
            "such as sum(revenue) over (partition by order_id)."
        )
    if mixed_value:
        raise InputError(
            f'`value` "{options.value}" differs within a basket, but in the shape {shape} it is '
            "the whole basket's. Give each basket one value, or explain order lines."
        )
    if not -_LARGEST < low <= high < _LARGEST:
        raise InputError(
            f"{subject} is {max(low, high, key=abs)} in a basket, which cannot be averaged. "
            "Correct it, or leave that basket out with `where`."
        )
    if not varying:
        same = "one value in each segment of `by`" if low < high else "the same in every basket"
        raise InputError(
            f"{subject} is {same}, so there is nothing to explain. Name another, or check that "
            "`where` leaves baskets that differ in it."
        )
    if options.value and not is_yes_or_no:
        raise InputError(
            f"`value` compares two sides, but {subject} is a number. Give a yes-or-no `target`, "
            "such as quarter=Q4, or leave `value` out to explain the number's mean."
        )
    if options.value and not control:
        raise InputError(
            f'`value` "{options.value}" totals 0 where the target is no, so there is no change to '
            "compare with. Name an amount that both sides have."
        )
    if is_yes_or_no:
        work.notes.append(f"The target is yes in {counted(yes, 'basket')}, a rate of {mean:.1%}.")
    else:
        work.notes.append(f"The target's mean is {formatted('mean', mean)}.")
    if options.value:
        change = f", a change of {test / control - 1:+.1%}" if control > 0 else ""
        work.notes.append(
            f"`value` totals {test:,.2f} in those, and {control:,.2f} in the others{change}."
        )
    return targets
