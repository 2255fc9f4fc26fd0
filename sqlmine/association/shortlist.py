"""The shortlist: distinct rules that stand out from chance, and from their simpler versions."""

from sqlmine.association.model import Rules
from sqlmine.association.significance import LEVEL, Test
from sqlmine.association.ties import tied_attributes
from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.naming import named_items
from sqlmine.frequent.variety import LENGTH, varied

_LEAST_Z = 3
_FIRST_DEPTH = 1000
_COMPARED = 3000  # Rules of a segment, each with every other. The shortlist seldom reaches as far.


def shortlist(work: Workspace, rules: Rules, test: Test, totals: Table | None) -> Table:
    """The chosen rules, with their `rank`: by evidence or, given `totals`, by excess value."""
    sets = test.sets
    one_item = subquery("association/shortlist.one_item", rules=rules.relation)
    cells = sets.cells(one_item, ["fingerprint"], widest=1)
    candidates = work.table(
        "association/shortlist.candidates",
        rules=test.passing_baseline(test.passing_fisher(cells, LEVEL), LEVEL),
        sets=sets.table,
        ties=tied_attributes(work, test.population, sets),
        totals=totals,
    )
    # Testing a longer rule's items is dear, and the first such rules mostly fill the list.
    chosen = _choose(work, candidates, test, _FIRST_DEPTH)
    values = {"candidates": candidates, "chosen": chosen, "depth": _FIRST_DEPTH, "length": LENGTH}
    if work.value("association/shortlist.goes_deeper", **values):
        return _choose(work, candidates, test, candidates.row_count)
    return chosen


def _choose(work: Workspace, candidates: Table, test: Test, depth: int) -> Table:
    """From each segment's candidates, down to this many longer rules."""
    sets = test.sets
    leading = subquery("association/shortlist.leading", candidates=candidates, depth=depth)
    padded = _padded(leading, test)
    work.observer.stage("Choosing the shortlist")
    values = {"candidates": leading, "padded": padded, "sets": sets.table, "depth": depth}
    ranked = work.table("association/shortlist.ranked", **values)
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


def _padded(candidates: Sql, test: Test) -> Sql:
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
