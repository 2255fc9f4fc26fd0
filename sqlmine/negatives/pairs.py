"""Negatively correlated pairs: frequent itemsets that meet less often than chance would have it."""

from sqlmine.association import tables
from sqlmine.association.model import Rules
from sqlmine.association.significance import LEVEL, Test
from sqlmine.association.ties import tied_attributes
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent import cover
from sqlmine.frequent.constraints import permitted_only
from sqlmine.frequent.mine import Mined
from sqlmine.frequent.naming import Named
from sqlmine.negatives.itemsets import too_many
from sqlmine.options.rules import NegativeOptions


def negative_pairs(
    work: Workspace, mined: Mined, test: Test, words: Table, options: NegativeOptions
) -> Name | Sql:
    """The pairs, laid out as rules from A to B. A union need not be frequent, so it is counted."""
    work.observer.stage("Counting pairs that avoid each other")
    candidates = subquery(
        "negatives/candidate_pairs",
        thresholds=mined.itemsets.min_counts,
        min_size=options.rule_size,
        max_size=options.max_size or options.rule_size,
        include=options.include and int(Named.include),
        most=options.work_limit + 1,
        **test.sets.values(),
    )
    unions = cover.keyed(work, candidates, mined.population.vocabulary)
    if unions.row_count > options.work_limit:
        raise too_many(options.work_limit, "pairs to count")
    permitted = subquery(
        "negatives/pairs.untied",
        unions=permitted_only(unions, mined.population),
        ties=tied_attributes(work, mined.population, test.sets),
    )
    pairs = subquery("negatives/pairs.rare", unions=permitted, counts=cover.counts(unions, words))
    cells = test.sets.cells(pairs)
    if options.significance:
        cells = test.passing_fisher(cells, options.significance)
    table = work.table("association/by_counts", cells=cells, min_lift=None, antecedent_flag=None)
    rules = test.with_baseline(Rules(table, table.row_count))
    if options.significance:
        rules = test.significant(rules, options.significance)
    elif rules.row_count and not options.columns:
        cells = test.passing_fisher(test.sets.cells(rules.relation), LEVEL)
        passing = work.count(test.passing_baseline(cells, LEVEL))
        work.notes.append(
            f"Pairs that stand out from chance: {passing:,} of {rules.row_count:,}. "
            f"`significance` {float(LEVEL)} keeps only those."
        )
    if rules.row_count > options.max_patterns:
        raise too_many(options.max_patterns, "negative pairs")
    return rules.relation


def pairs_query(test: Test, pairs: Name | Sql, options: NegativeOptions) -> Sql:
    columns = tables.every_column("negative_pairs", options)
    rules = tables.rules_query(test.sets, pairs, options, columns, pairs=True)
    return subquery("negatives/pairs_table", rules=rules)
