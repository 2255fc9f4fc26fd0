"""Negatively correlated pairs: frequent itemsets that meet less often than chance would have it."""

from sqlmine.association.itemsets import Rules
from sqlmine.association.significance import LEVEL, ChanceTests
from sqlmine.association.ties import tied_attributes
from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent import cover
from sqlmine.frequent.constraints import permitted_only
from sqlmine.frequent.mine import Mined
from sqlmine.frequent.naming import Named
from sqlmine.negatives.itemsets import too_many
from sqlmine.options.rules import NegativeOptions


def negative_pairs(
    work: Workspace, mined: Mined, chance: ChanceTests, words: Table, options: NegativeOptions
) -> Rules:
    """The pairs, laid out as rules from A to B. `words` are the items' bitmaps."""
    work.observer.stage("Counting pairs that avoid each other")
    rare = _rare_pairs(work, mined, chance, words, options)
    if level := options.significance:
        rare = subquery("association/filters.by_counts", cells=chance.passing_fisher(rare, level))
    pairs = chance.with_baseline(work.materialise(rare))
    passing = chance.passing_baseline(pairs.relation, level or LEVEL)
    passing = chance.passing_fisher(passing, level or LEVEL)
    flagged = work.table(
        "negatives/pairs.flagged", pairs=pairs.relation, passing=passing, only_those=bool(level)
    )
    pairs = Rules.of(flagged)
    if pairs.row_count and not level and not options.columns:
        count = work.value("negatives/pairs.significant_count", pairs=flagged)
        work.notes.append(
            f"Pairs that stand out from chance: {count:,} of {pairs.row_count:,}. "
            f"`significance` {float(LEVEL)} keeps only those."
        )
    if pairs.row_count > options.max_patterns:
        raise too_many(options.max_patterns, "negative pairs")
    return pairs


def _rare_pairs(
    work: Workspace, mined: Mined, chance: ChanceTests, words: Table, options: NegativeOptions
) -> Sql:
    """The union of two frequent itemsets need not be frequent, so it is counted here."""
    candidates = subquery(
        "negatives/pairs.candidates",
        sets=chance.sets.table,
        dictionary=chance.sets.dictionary.lists,
        thresholds=mined.itemsets.min_counts,
        min_size=options.rule_size,
        max_size=options.max_size or options.rule_size,
        include=options.include and int(Named.include),
        most=options.work_limit + 1,
    )
    unions = cover.keyed(work, candidates, mined.population.vocabulary)
    if unions.row_count > options.work_limit:
        raise too_many(options.work_limit, "pairs to count")
    permitted = subquery(
        "negatives/pairs.untied",
        unions=permitted_only(unions, mined.population),
        ties=tied_attributes(work, mined.population, chance.sets),
    )
    return subquery("negatives/pairs.rare", unions=permitted, counts=cover.counts(unions, words))
