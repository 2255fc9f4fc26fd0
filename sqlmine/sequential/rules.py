"""Sequence rules: how each compares with the objects' own histories, and the shortlist."""

from fractions import Fraction
from functools import partial
from statistics import NormalDist

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.variety import LENGTH, varied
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
    with work.budget.lending(2 * chunks.bytes):  # The events that GSP held, and the histories.
        baseline = HistoryBaseline(work, chunks)
        measures = _measures(work, baseline, confident)
        chosen = _shortlist(work, events, confident, measures, exempt)
        if _draws_on_every_pair(events, sequences, options):
            pairs, width = _pairs(work, events, baseline, least), _FIRST_PAIRS
            contenders = partial(
                work.table, "sequential/pairs.contenders", pairs=pairs, length=LENGTH
            )
            union = partial(work.table, "sequential/rules.either")
            rules: Name | Sql = confident
            # There may be very many, so measure only those that could still change the shortlist.
            while (more := contenders(rules=rules, chosen=chosen, width=width)).row_count:
                rules = union(first=rules, second=more)
                measures = union(first=measures, second=_measures(work, baseline, more))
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
    limit = work.value("sequential/shortlist.loosest_limit", events=events, level=_LEVEL)
    least_z = -NormalDist().inv_cdf(limit) - 0.01  # A little under the lowest that is significant.
    found, counts = baseline.pairs(events.floors, least_z)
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


def _draws_on_every_pair(events: Events, sequences: Sequences, options: SequenceOptions) -> bool:
    """A threshold that `top` raised keeps only best sellers, and hides the rules that matter."""
    allows_pairs = options.keep == "all" and (options.min_size or 1) <= 2 <= (options.max_size or 2)
    return allows_pairs and sequences.min_counts != events.floors
