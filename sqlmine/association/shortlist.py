"""The shortlist: distinct rules that stand out from chance, and from their simpler versions."""

from sqlmine.association.itemsets import Rules
from sqlmine.association.significance import LEVEL, ChanceTests
from sqlmine.association.ties import tied_attributes
from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.variety import LENGTH, varied

_LEAST_Z = 3  # What each item of a longer antecedent must add.
_FIRST_DEPTH = 1000
_COMPARED = 3000  # Rules of a segment, each with every other. The shortlist seldom reaches as far.


def shortlist(work: Workspace, rules: Rules, chance: ChanceTests, totals: Table | None) -> Rules:
    """The chosen rules, with their `rank`: by evidence or, given `totals`, by excess value."""
    one_item = subquery("association/shortlist.one_item", rules=rules.relation)
    candidates = work.table(
        "association/shortlist.candidates",
        rules=chance.passing_fisher(chance.passing_baseline(one_item, LEVEL), LEVEL),
        sets=chance.sets.table,
        ties=tied_attributes(work, chance.population, chance.sets),
        totals=totals,
    )
    # Testing a longer rule's items is dear, and the first such rules mostly fill the list.
    chosen = _choose(work, candidates, chance, _FIRST_DEPTH)
    values = {"candidates": candidates, "chosen": chosen, "depth": _FIRST_DEPTH, "length": LENGTH}
    if work.value("association/shortlist.goes_deeper", **values):
        chosen = _choose(work, candidates, chance, candidates.row_count)
    return Rules.of(chosen)


def _choose(work: Workspace, candidates: Table, chance: ChanceTests, depth: int) -> Table:
    """The shortlist, out of each segment's candidates down to this many with longer antecedents."""
    sets, population = chance.sets, chance.population
    leading = subquery("association/shortlist.leading", candidates=candidates, depth=depth)
    padded = _padded(leading, chance)
    work.observer.stage("Choosing the shortlist")
    values = {"candidates": leading, "padded": padded, "sets": sets.table, "depth": depth}
    ranked = work.table("association/shortlist.ranked", **values)
    if population.overlaps:
        ranked = work.table(
            "association/shortlist.specific",
            ranked=ranked,
            overlaps=population.overlaps,
            items=population.baskets.items,
            dictionary=sets.dictionary.rows,
            depth=_COMPARED,
        )
    named = work.run("association/shortlist.named", dictionary=sets.dictionary.rows)
    return varied(work, ranked, exempt={code for (code,) in named})


def _padded(candidates: Sql, chance: ChanceTests) -> Sql:
    """The rules with an antecedent item that adds nothing."""
    sets, items = chance.sets.table, chance.sets.dictionary
    tests = subquery(
        "association/shortlist.item_tests", candidates=candidates, sets=sets, dictionary=items.rows
    )
    scored = chance.baseline.scored(tests, sets, items.lists)
    return subquery(
        "association/shortlist.padded", scored=scored, least_z=_LEAST_Z, level=float(LEVEL)
    )
