"""The shortlist: distinct rules that stand out from chance, and from their simpler versions."""

from sqlmine.association.model import Rules
from sqlmine.association.significance import LEVEL, Test
from sqlmine.association.ties import tied_attributes
from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.population import named_items
from sqlmine.frequent.variety import varied

_LEAST_Z = 3
_COMPARED = 3000  # Rules of a segment, each with every other. The shortlist seldom reaches as far.


def shortlist(work: Workspace, rules: Rules, test: Test, totals: Table | None) -> Table:
    """The chosen rules, with their `rank`: by evidence or, given `totals`, by excess value."""
    sets = test.sets
    cells = sets.cells(subquery("association/shortlist.one_item", rules=rules.relation), widest=1)
    candidates = work.table(
        "association/shortlist.candidates",
        rules=test.passing_baseline(test.passing_fisher(cells, LEVEL), LEVEL),
        sets=sets.table,
        ties=tied_attributes(work, test.population, sets),
    )
    padded = _padded(candidates, test)
    work.observer.stage("Choosing the shortlist")
    ranked = work.table(
        "association/shortlist.ranked",
        candidates=candidates,
        padded=padded,
        sets=sets.table,
        totals=totals,
    )
    if test.population.overlaps:
        ranked = work.table(
            "association/shortlist.specific",
            ranked=ranked,
            overlaps=test.population.overlaps,
            items=test.population.baskets.items,
            dictionary=sets.dictionary.rows,
            depth=_COMPARED,
        )
    named = named_items(test.options) and work.run(
        "association/shortlist.named", dictionary=sets.dictionary.rows
    )
    return varied(work, ranked, exempt={code for (code,) in named or ()})


def _padded(candidates: Table, test: Test) -> Sql:
    """The rules with an antecedent item that adds nothing."""
    sets = test.sets
    tests = subquery(
        "association/shortlist.item_tests",
        candidates=candidates,
        sets=sets.table,
        dictionary=sets.dictionary.rows,
    )
    scored = test.baseline.scored(tests, sets.table)
    return subquery(
        "association/shortlist.padded", scored=scored, least_z=_LEAST_Z, level=float(LEVEL)
    )
