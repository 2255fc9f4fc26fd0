"""From numbered itemsets to the rules that pass every filter, a step at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from sqlmine.association.general import compare_with_general
from sqlmine.association.generate import RuleGoal, generate, subsets_of
from sqlmine.association.itemsets import NumberedItemsets, Rules
from sqlmine.association.measures import contingency_tables, measured
from sqlmine.association.significance import ChanceTests
from sqlmine.association.tables import BASELINE_COLUMNS, GENERAL_COLUMNS
from sqlmine.catalog.publish import Output
from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import TooManyPatterns
from sqlmine.frequent.columns import blame_having, having_columns
from sqlmine.frequent.finish import finished
from sqlmine.frequent.naming import Named
from sqlmine.options.rules import AnyRuleOptions
from sqlmine.plan import Plan

_BYTES_PER_ITEM, _BYTES_PER_SET, _BYTES_PER_RULE = 12, 90, 96  # In compiled code.
_BYTES_PER_SET_AND_THREAD = 16
_MOST_ROWS = 2**31 - 1  # It numbers rules and items with 32 bits.


def find_rules(
    work: Workspace,
    chance: ChanceTests,
    plan: Plan,
    options: AnyRuleOptions,
    columns: set[str],
    totals: Table | None = None,
    *,
    has_baseline: bool = True,
) -> tuple[Rules, int]:
    """The rules, with all that `columns` need; and how many were confident, before any filter.

    A step runs only if a column or a filter needs it, and the cheap filters go first.
    """
    sets = chance.sets
    goal = RuleGoal(
        options.min_confidence,
        max_rules=options.work_limit if options.filters_rules else options.max_patterns,
        min_size=options.rule_size,
        max_consequent=options.max_consequent,
        consequent_flag=int(Named.consequent_in) if options.consequent_in else 0,
    )
    work.observer.stage("Forming rules")
    with _generated(work, sets, goal, plan.is_compiled) as (confident, compare):
        if not confident:
            raise _too_many(goal.max_rules, options)
        rules = _filter_by_counts(work, chance, confident, options)
        if options.keep != "all" or columns & GENERAL_COLUMNS:
            work.observer.stage("Comparing rules with simpler ones")
            rules = compare(rules)
    if options.keep != "all":
        kept = work.table("association/filters.by_keep", rules=rules.relation, keep=options.keep)
        rules = Rules.of(kept)
    if has_baseline and (options.significance or columns & BASELINE_COLUMNS):
        rules = chance.with_baseline(rules.relation)
        if level := options.significance:
            rules = Rules.of(work.materialise(chance.passing_baseline(rules.relation, level)))
    if options.having:
        rules = _filter_by_having(work, chance, rules, options, totals)
    if rules.row_count > options.max_patterns:
        raise _too_many(options.max_patterns, options)
    return rules, confident.row_count


@contextmanager
def _generated(
    work: Workspace, sets: NumberedItemsets, goal: RuleGoal, is_compiled: bool
) -> Iterator[tuple[Rules | None, Callable[[Rules], Rules]]]:
    """What `generate` gives, and `compare_with_general`: compiled, if allowed and if all fits."""
    items = sum(size * number for size, number in sets.sizes.items())
    per_set = _BYTES_PER_SET + _BYTES_PER_SET_AND_THREAD * work.budget.threads
    held = sum(sets.sizes.values()) * per_set + items * _BYTES_PER_ITEM
    room = min((work.budget.spare - held) // _BYTES_PER_RULE, _MOST_ROWS)
    if is_compiled and room > 0 and 0 < items < _MOST_ROWS and sets.doubles_suffice:
        from sqlmine.association.lattice import Lattice

        with work.budget.lending(held):
            lattice = Lattice(work, sets, goal)
            count = lattice.count(min(goal.max_rules, room))
            if count <= room or count > goal.max_rules:
                with work.budget.lending(count * _BYTES_PER_RULE):
                    rules = lattice.generate() if count <= goal.max_rules else None
                    yield rules, lattice.compare_with_general
                return
            del lattice
    subsets = subsets_of(work, sets)
    yield generate(work, sets, subsets, goal), partial(compare_with_general, work, sets, subsets)
    work.release(subsets)


def _filter_by_counts(
    work: Workspace, chance: ChanceTests, rules: Rules, options: AnyRuleOptions
) -> Rules:
    """The filters that need no more than a rule's items and its contingency table."""
    if not (options.antecedent_in or options.significance or options.min_lift):
        return rules
    sets, kept = chance.sets, rules.relation
    if options.antecedent_in:
        kept = subquery(
            "association/filters.by_antecedent",
            rules=kept,
            sets=sets.table,
            dictionary=sets.dictionary.lists,
            flag=int(Named.antecedent_in),
        )
    level = options.significance
    cells = chance.passing_fisher(kept, level) if level else contingency_tables(sets, kept)
    return Rules.of(
        work.table("association/filters.by_counts", cells=cells, min_lift=options.min_lift)
    )


def _filter_by_having(
    work: Workspace,
    chance: ChanceTests,
    rules: Rules,
    options: AnyRuleOptions,
    totals: Table | None,
) -> Rules:
    named, widest = having_columns(options), options.max_consequent
    query = measured(work, chance.sets, rules, named, options.cross_support, widest)
    output = finished(Output("rules", query, {}), chance.population, options, totals, having=True)
    with blame_having(work, options):
        kept = work.table(
            "association/filters.by_having", rules=rules.relation, meeting=output.query
        )
    return Rules.of(kept)


def _too_many(limit: int, options: AnyRuleOptions) -> TooManyPatterns:
    fixes = ["a higher `min_confidence`", "a lower `max_size`"]
    fixes.append("a lower `top`" if options.top_wanted else "a higher `min_support` or `min_count`")
    if options.max_consequent != 1:
        fixes.insert(0, "`max_consequent` 1")
    return TooManyPatterns(
        f"More than {limit:,} rules pass, so the run stopped at `max_patterns`. "
        f"Use {'; or '.join(fixes)}. A higher `max_patterns` allows more."
    )
