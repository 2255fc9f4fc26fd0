"""Counting stored rules in a test sample, and telling which of them hold."""

from fractions import Fraction

from sqlmine.association.itemsets import numbered_itemsets
from sqlmine.association.measures import measured
from sqlmine.association.significance import ChanceTests
from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.mine import Mined
from sqlmine.frequent.model import Goal, Itemsets
from sqlmine.frequent.population import Population
from sqlmine.frequent.tables import dictionary
from sqlmine.options.rules import RuleOptions
from sqlmine.plan import TREE_LINE_BYTES, Plan, lines_that_fit
from sqlmine.validation.sample import Sample

_MEASURES = ("lift", "baseline_count", "adjusted_lift", "p_value", "baseline_p_value")


def verdicts(work: Workspace, sample: Sample, options: RuleOptions, level: Fraction) -> Table:
    """One row per stored rule: its rule_id, its figures in the sample, `holds` and `verdict`."""
    work.observer.stage("Counting the rules")
    coded = work.table("validation/sets.coded", rules=sample.matched.rules, codes=sample.codes)
    mined = _counted(work, sample.population, subquery("validation/sets.needed", rules=coded))
    sets = numbered_itemsets(work, mined, dictionary(work, mined), ["rule_id"])
    counted = work.table("validation/sets.rules", rules=coded, sets=sets.table)

    chance = ChanceTests.of(work, mined, sets, options)
    compared = chance.with_baseline(subquery("validation/verdicts.testable", rules=counted))
    tested = work.table(
        "validation/verdicts.tested",
        rules=compared.relation,
        measured=measured(work, sets, compared, _MEASURES, options.cross_support),
        measures=_MEASURES,
    )
    item_tests = subquery(
        "association/shortlist.item_tests",
        candidates=subquery("validation/verdicts.promising", tested=tested, level=float(level)),
        sets=sets.table,
        dictionary=sets.dictionary.rows,
    )
    scored = chance.baseline.scored(item_tests, sets.table, sets.dictionary.lists)
    judged = subquery("validation/verdicts.holm", tested=tested, scored=scored, level=float(level))
    table = work.table("validation/verdicts.all", rules=counted, judged=judged, measures=_MEASURES)
    work.release(coded, counted, tested)
    return table


def _counted(work: Workspace, population: Population, itemsets: Sql) -> Mined:
    """These itemsets, given by their codes, as if mining the population had found them."""
    from sqlmine.frequent.partitioned.chunk_file import in_chunks  # These load numpy.
    from sqlmine.frequent.partitioned.passes import Passes

    lines, vocabulary = population.baskets.lines, population.vocabulary
    ranked = subquery("validation/sets.ranked", itemsets=itemsets, vocabulary=vocabulary)
    number = lines.row_count // lines_that_fit(work.budget) + 1
    lent = work.budget.lending(lines.row_count * TREE_LINE_BYTES // number)
    with lent, in_chunks(work, lines, vocabulary.row_count + 1, number) as chunks:
        table = Passes(work, chunks, Goal(vocabulary, population.floors or [1])).count(ranked)
    sizes: dict[int, int] = dict(work.run("validation/sets.sizes", sets=table))
    singles = subquery("validation/sets.singles", sets=table)
    return Mined(population, Itemsets(table, sizes, [0]), Plan("validate"), sizes, singles)
