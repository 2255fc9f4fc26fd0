"""Sequence rules: how each compares with the objects' own histories, and the shortlist."""

from statistics import NormalDist

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.variety import LENGTH, TIMES_PER_ITEM, varied
from sqlmine.options.sequences import SequenceOptions
from sqlmine.sequential.baseline import Baseline
from sqlmine.sequential.counting.load import Loaded
from sqlmine.sequential.model import Events, Rules, Sequences

_LEVEL = 0.05  # The chance, at most, that a search of data with no order shortlists anything.
_ADDING_Z = 3
_FIRST_PAIRS = 1000  # Of each segment, to measure in the first round.


def find_rules(
    work: Workspace, events: Events, loaded: Loaded, sequences: Sequences, options: SequenceOptions
) -> Rules:
    work.observer.stage("Comparing the rules with chance")
    kept = subquery(
        "sequential/rules/choosing.confident", kept=sequences.kept, least=options.min_confidence
    )
    named = {int(code) + 1 for code in loaded.is_included.nonzero()[0]}
    with work.budget.lending(
        2 * loaded.bytes
    ):  # The histories, and the events rearranged for pairs.
        baseline = Baseline(work, loaded, _least_z(work, events))
        rules: Name | Sql = kept
        measures = _measures(work, baseline, rules)
        chosen = varied(work, _ranked(work, events, rules, measures), exempt=named)
        if _draws_on_every_pair(events, sequences, options):
            pairs, width = _pairs(work, events, baseline, options), _FIRST_PAIRS
            # There may be very many, so measure only those that could still change the shortlist.
            while (more := _contenders(work, pairs, rules, chosen, named, width)).row_count:
                rules = _union(work, rules, more)
                measures = _union(work, measures, _measures(work, baseline, more))
                chosen = varied(work, _ranked(work, events, rules, measures), exempt=named)
                width *= 4
    shortlist = subquery("sequential/rules/choosing.shortlist", chosen=chosen)
    return Rules(kept, shortlist, chosen.row_count, measures)


def _measures(work: Workspace, baseline: Baseline, rules: Name | Sql) -> Table:
    wanted = work.table("sequential/rules/choosing.wanted", rules=rules)
    return work.table("sequential/rules/measures", wanted=wanted, figures=baseline.figures(wanted))


def _ranked(work: Workspace, events: Events, rules: Name | Sql, measures: Table) -> Table:
    values = {"rules": rules, "measures": measures, "events": events}
    return work.table("sequential/rules/ranked", level=_LEVEL, adding_z=_ADDING_Z, **values)


def _pairs(work: Workspace, events: Events, baseline: Baseline, options: SequenceOptions) -> Table:
    found, counts = baseline.pairs(events.floors)
    values = {"found": found, "counts": counts, "events": events, "least": options.min_confidence}
    pairs = work.table("sequential/rules/pairs", level=_LEVEL, **values)
    work.release(found)
    return pairs


def _contenders(
    work: Workspace, pairs: Table, rules: Name | Sql, chosen: Table, named: set[int], width: int
) -> Table:
    return work.table(
        "sequential/rules/contenders",
        pairs=pairs,
        rules=rules,
        chosen=chosen,
        exempt=sorted(named),
        times=TIMES_PER_ITEM,
        length=LENGTH,
        width=width,
    )


def _union(work: Workspace, first: Name | Sql, second: Table) -> Table:
    return work.table("sequential/rules/choosing.either", first=first, second=second)


def _least_z(work: Workspace, events: Events) -> float:
    """A little under the lowest score that is significant for any rule."""
    limit = work.value("sequential/rules/choosing.loosest_limit", events=events, level=_LEVEL)
    return -NormalDist().inv_cdf(limit) - 0.01


def _draws_on_every_pair(events: Events, sequences: Sequences, options: SequenceOptions) -> bool:
    """A threshold that `top` raised keeps only best sellers, and hides the rules that matter."""
    allows_pairs = options.keep == "all" and (options.min_size or 1) <= 2 <= (options.max_size or 2)
    return allows_pairs and sequences.thresholds != events.floors
