"""From stored itemsets to the rules that pass every filter."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlmine.association import tables
from sqlmine.association.forming import forming
from sqlmine.association.model import Rules
from sqlmine.association.significance import Test
from sqlmine.catalog.publish import Output
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent.finish import Finish, blame_having, having_columns
from sqlmine.frequent.naming import Named
from sqlmine.options.rules import AnyRuleOptions


@dataclass(frozen=True)
class Selection:
    rules: Rules
    confident: int  # How many there were before the other filters.


def select_rules(
    work: Workspace,
    test: Test,
    finish: Finish,
    options: AnyRuleOptions,
    columns: Collection[str],
    *,
    has_baseline: bool = True,
) -> Selection:
    """The cheap filters go first, since more general rules and the baseline are dear."""
    sets, read = test.sets, {*columns, *having_columns(options)}
    limit = options.work_limit if options.filters_rules else options.max_patterns
    compared = options.keep != "all" or not tables.GENERAL_COLUMNS.isdisjoint(read)
    baskets = test.population.baskets
    with forming(work, sets, baskets, options, limit, compared=compared) as (confident, compare):
        if not confident:
            raise _too_many(limit, options)
        rules = confident
        if options.min_lift or options.antecedent_in or options.significance:
            rules = _by_counts(work, test, rules, options)
        if compared:
            work.observer.stage("Comparing rules with simpler ones")
            rules = compare(rules)
    if options.keep != "all":
        kept = work.table(
            "association/keep.kept", rules=rules.relation, keep=options.keep, scaled=sets.is_scaled
        )
        rules = Rules(kept, kept.row_count)
    if has_baseline and (options.significance or not tables.BASELINE_COLUMNS.isdisjoint(read)):
        rules = test.with_baseline(rules)
        if options.significance:
            rules = test.significant(rules, options.significance)
    if options.having:
        query = tables.rules_query(sets, rules.relation, options, having_columns(options))
        meeting = finish(Output("rules", query, {}), having=True).query
        with blame_having(work, options):
            kept = work.table("association/keep.meeting", rules=rules.relation, meeting=meeting)
        rules = Rules(kept, kept.row_count)
    if rules.row_count > options.max_patterns:
        raise _too_many(options.max_patterns, options)
    return Selection(rules, confident.row_count)


def _by_counts(work: Workspace, test: Test, rules: Rules, options: AnyRuleOptions) -> Rules:
    cells = test.sets.cells(rules.relation, widest=options.max_consequent)
    table = work.table(
        "association/by_counts",
        cells=test.passing_fisher(cells, options.significance) if options.significance else cells,
        min_lift=options.min_lift,
        antecedent_flag=options.antecedent_in and int(Named.antecedent_in),
        **test.sets.values(),
    )
    return Rules(table, table.row_count)


def _too_many(limit: int, options: AnyRuleOptions) -> TooManyPatterns:
    fixes = ["a higher `min_confidence`", "a lower `max_size`"]
    fixes.append("a lower `top`" if options.top_wanted else "a higher `min_support` or `min_count`")
    if options.max_consequent != 1:
        fixes.insert(0, "`max_consequent` 1")
    return TooManyPatterns(
        f"More than {limit:,} rules pass, so the run stopped at `max_patterns`. "
        f"Use {'; or '.join(fixes)}. A higher `max_patterns` allows more."
    )
