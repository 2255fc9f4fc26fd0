"""Sequence rules: how each compares with the objects' own histories, and the shortlist."""

from statistics import NormalDist

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.variety import varied
from sqlmine.options.sequences import SequenceOptions
from sqlmine.sequential.baseline import Baseline
from sqlmine.sequential.counting.load import Loaded
from sqlmine.sequential.model import Events, Rules, Sequences

_LEVEL = 0.05  # The chance, at most, that a search of data with no order shortlists anything.
_ADDING_Z = 3


def find_rules(
    work: Workspace, events: Events, loaded: Loaded, sequences: Sequences, options: SequenceOptions
) -> Rules:
    work.observer.stage("Comparing the rules with chance")
    kept = _confident(sequences.kept, options)
    candidates: Name | Sql = kept
    with work.lending(loaded.bytes):
        baseline = Baseline(work, loaded, _least_z(work, events))
        if _draws_on_every_pair(events, sequences, options):
            found, counts = baseline.pairs(events.floors)
            pairs = subquery(
                "sequential/rules/pairs", found=found, counts=counts, events=events, level=_LEVEL
            )
            candidates = work.table(
                "sequential/rules/choosing.both", kept=kept, pairs=_confident(pairs, options)
            )
        wanted = work.table("sequential/rules/choosing.wanted", rules=candidates)
        figures = baseline.figures(wanted)
    measures = work.table("sequential/rules/measures", wanted=wanted, figures=figures)
    ranked = work.table(
        "sequential/rules/ranked",
        rules=candidates,
        measures=measures,
        events=events,
        level=_LEVEL,
        adding_z=_ADDING_Z,
    )
    named = {int(code) + 1 for code in loaded.is_included.nonzero()[0]}
    chosen = varied(work, ranked, exempt=named)
    shortlist = subquery("sequential/rules/choosing.shortlist", chosen=chosen)
    return Rules(kept, shortlist, chosen.row_count, measures)


def _least_z(work: Workspace, events: Events) -> float:
    """A little under the lowest score that is significant for any rule."""
    limit = work.value("sequential/rules/choosing.loosest_limit", events=events, level=_LEVEL)
    return -NormalDist().inv_cdf(limit) - 0.01


def _confident(sequences: Name | Sql, options: SequenceOptions) -> Sql:
    return subquery(
        "sequential/rules/choosing.confident", sequences=sequences, least=options.min_confidence
    )


def _draws_on_every_pair(events: Events, sequences: Sequences, options: SequenceOptions) -> bool:
    """A threshold that `top` raised keeps only best sellers, and hides the rules that matter."""
    allows_pairs = options.keep == "all" and (options.min_size or 1) <= 2 <= (options.max_size or 2)
    return allows_pairs and sequences.thresholds != events.floors
