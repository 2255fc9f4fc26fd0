"""Sequence rules: how each compares with the objects' own histories, and the shortlist."""

from fractions import Fraction
from statistics import NormalDist

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.variety import LENGTH, TIMES_PER_ITEM, varied
from sqlmine.options.sequences import SequenceOptions
from sqlmine.sequential.baseline import HistoryBaseline
from sqlmine.sequential.counting.chunks import EventChunks
from sqlmine.sequential.model import Events, SequenceRules, Sequences

_LEVEL = 0.05  # The chance, at most, that a search of data with no order shortlists anything.
_ADDING_Z = 3  # The z score by which each side, and each item, must add to a shortlisted rule.
_FIRST_PAIRS = 1000  # Of each segment, to measure in the first round.


def find_rules(
    work: Workspace,
    events: Events,
    chunks: EventChunks,
    sequences: Sequences,
    options: SequenceOptions,
) -> SequenceRules:
    work.observer.stage("Comparing the rules with chance")
    least = options.min_confidence
    confident = subquery("sequential/rules.confident", kept=sequences.rows, least=least)
    exempt = {int(code) + 1 for code in chunks.is_included.nonzero()[0]}
    # For the histories, and for the events rearranged for pairs.
    with work.budget.lending(2 * chunks.bytes):
        baseline = HistoryBaseline(work, chunks)
        measures = _measures(work, baseline, confident)
        chosen = _shortlist(work, events, confident, measures, exempt)
        if _draws_on_every_pair(events, sequences, options):
            pairs, width = _pairs(work, events, baseline, least), _FIRST_PAIRS
            rules: Name | Sql = confident
            # There may be very many, so measure only those that could still change the shortlist.
            while (more := _contenders(work, pairs, rules, chosen, exempt, width)).row_count:
                rules = _union(work, rules, more)
                measures = _union(work, measures, _measures(work, baseline, more))
                chosen = _shortlist(work, events, rules, measures, exempt)
                width *= 4
    shortlist = subquery("sequential/shortlist.rows", chosen=chosen)
    return SequenceRules(confident, shortlist, chosen.row_count, measures)


def _measures(work: Workspace, baseline: HistoryBaseline, rules: Name | Sql) -> Table:
    wanted = work.table("sequential/rules.wanted", rules=rules)
    return work.table("sequential/rules.measures", wanted=wanted, figures=baseline.figures(wanted))


def _shortlist(
    work: Workspace, events: Events, rules: Name | Sql, measures: Table, exempt: set[int]
) -> Table:
    """`exempt` are the codes of the items that may be shown any number of times."""
    ranked = work.table(
        "sequential/shortlist.ranked",
        rules=rules,
        measures=measures,
        events=events,
        level=_LEVEL,
        adding_z=_ADDING_Z,
    )
    return varied(work, ranked, exempt=exempt)


def _pairs(
    work: Workspace, events: Events, baseline: HistoryBaseline, min_confidence: Fraction
) -> Table:
    found, counts = baseline.pairs(events.floors, _least_z(work, events))
    pairs = work.table(
        "sequential/pairs.promising",
        found=found,
        counts=counts,
        events=events,
        least=min_confidence,
        level=_LEVEL,
    )
    work.release(found)
    return pairs


def _contenders(
    work: Workspace, pairs: Table, rules: Name | Sql, chosen: Table, exempt: set[int], width: int
) -> Table:
    return work.table(
        "sequential/pairs.contenders",
        pairs=pairs,
        rules=rules,
        chosen=chosen,
        exempt=sorted(exempt),
        times=TIMES_PER_ITEM,
        length=LENGTH,
        width=width,
    )


def _union(work: Workspace, first: Name | Sql, second: Table) -> Table:
    return work.table("sequential/rules.either", first=first, second=second)


def _least_z(work: Workspace, events: Events) -> float:
    """A little under the lowest z score that is significant for any rule."""
    limit = work.value("sequential/shortlist.loosest_limit", events=events, level=_LEVEL)
    return -NormalDist().inv_cdf(limit) - 0.01


def _draws_on_every_pair(events: Events, sequences: Sequences, options: SequenceOptions) -> bool:
    """A threshold that `top` raised keeps only best sellers, and hides the rules that matter."""
    allows_pairs = options.keep == "all" and (options.min_size or 1) <= 2 <= (options.max_size or 2)
    return allows_pairs and sequences.min_counts != events.floors
