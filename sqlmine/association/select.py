"""From stored itemsets to the rules that pass every filter."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from sqlmine.association import tables
from sqlmine.association.general import compare_with_general
from sqlmine.association.generate import Rules, Sets, generate, too_many_rules
from sqlmine.association.significance import Test
from sqlmine.catalog.publish import Output
from sqlmine.engine.quoting import Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.finish import Finish, blame_having, having_columns
from sqlmine.frequent.mine import Mined
from sqlmine.frequent.population import Named
from sqlmine.frequent.tables import Dictionary
from sqlmine.options.rules import AnyRuleOptions


@dataclass(frozen=True)
class Selection:
    rules: Rules
    confident: int  # How many there were before the other filters.


def store_sets(
    work: Workspace, mined: Mined, described: Sql, items: Dictionary, columns: Collection[str]
) -> Sets:
    """Store the itemsets with what these columns of a rule need."""
    table = work.table("association/sets", itemsets=described, sides=tables.side_columns(columns))
    return Sets(table, items, mined.itemsets.sizes, mined.population.baskets.count)


def select_rules(
    work: Workspace, test: Test, finish: Finish, options: AnyRuleOptions, columns: Collection[str]
) -> Selection:
    """The cheap filters go first, since comparing with more general rules is dear."""
    sets, read = test.sets, {*columns, *having_columns(options)}
    limit = options.work_limit if options.filters_rules else options.max_patterns
    rules = confident = generate(work, sets, options, limit)
    if options.min_lift or options.antecedent_in or options.significance:
        rules = _by_counts(work, test, rules, options)
    if options.keep != "all" or not tables.GENERAL_COLUMNS.isdisjoint(read):
        rules = compare_with_general(work, sets, rules)
    if options.keep != "all" or options.having:
        query = tables.rules_query(sets, rules.relation, options, having_columns(options))
        meeting = options.having and finish(Output("rules", query, {}), having=True).query
        with blame_having(work, options):
            kept = work.table(
                "association/keep", rules=rules.relation, keep=options.keep, meeting=meeting
            )
        rules = Rules(kept, kept.row_count)
    if rules.row_count > options.max_patterns:
        raise too_many_rules(options.max_patterns, options)
    return Selection(rules, confident.row_count)


def _by_counts(work: Workspace, test: Test, rules: Rules, options: AnyRuleOptions) -> Rules:
    cells = subquery("association/cells", rules=rules.relation, sides=(), **test.sets.values())
    table = work.table(
        "association/by_counts",
        cells=test.passing(cells, options.significance) if options.significance else cells,
        sets=test.sets.table,
        min_lift=options.min_lift,
        antecedent_flag=options.antecedent_in and int(Named.antecedent_in),
    )
    return replace(rules, relation=table, row_count=table.row_count)
