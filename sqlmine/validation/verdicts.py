"""Counting stored rules in a test sample, and telling which of them hold."""

from fractions import Fraction

from sqlmine.association.itemsets import numbered_itemsets
from sqlmine.association.measures import measured
from sqlmine.association.significance import ChanceTests
from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent import cover
from sqlmine.frequent.mine import Mined
from sqlmine.frequent.model import Itemsets
from sqlmine.frequent.population import Population
from sqlmine.frequent.tables import dictionary
from sqlmine.options.rules import RuleOptions
from sqlmine.plan import Plan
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
    keyed = cover.keyed(work, itemsets, population.vocabulary)
    lines = subquery("association/recount.lines", lines=population.baskets.lines, sets=keyed)
    words = cover.bitmaps(work, lines)
    table = work.table("validation/sets.counted", sets=keyed, counts=cover.counts(keyed, words))
    work.release(keyed, words)
    sizes: dict[int, int] = dict(work.run("validation/sets.sizes", sets=table))
    singles = subquery("validation/sets.singles", sets=table)
    return Mined(population, Itemsets(table, sizes, [0]), Plan("validate"), sizes, singles)
