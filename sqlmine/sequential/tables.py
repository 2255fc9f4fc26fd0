"""NAME_sequences, NAME_sequence_rules and its shortlist."""

from functools import partial

from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared, pick_columns
from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.segments import segment_columns
from sqlmine.options.sequences import SequenceOptions, is_zero
from sqlmine.sequential.model import Events, SequenceRules, Sequences

_GAP_IN_DAYS = "The median time from a followed occasion to the consequent, in days."


def columns(options: SequenceOptions) -> dict[str, dict[str, str]]:
    """The tables that these options write, each with its columns."""
    kinds = ["sequences", *(("sequence_rules", "top_sequence_rules") * options.writes_rules)]
    kinds += ["segments"] if options.by and not options.columns else []
    tables = {kind: declared(kind)["columns"] for kind in kinds}
    if options.writes_rules:
        tables["top_sequence_rules"] = tables["top_sequence_rules"] | tables["sequence_rules"]
    segments = dict.fromkeys(options.by or (), "The segment: a column of the source.")
    folded = segment_columns(options.by, set().union(*tables.values()))
    if options.columns:
        wanted = [column for column in options.columns if column.strip().lower() not in folded]
        tables["sequences"] = pick_columns(wanted, tables["sequences"], "sequences")
    return {kind: segments | table for kind, table in tables.items()}


def outputs(
    work: Workspace,
    events: Events,
    sequences: Sequences,
    rules: SequenceRules | None,
    options: SequenceOptions,
) -> list[Output]:
    tables, by = columns(options), options.by or ()
    named = not {"label", "sequence_id"}.isdisjoint(tables["sequences"])
    dictionary: Name | Sql = subquery("sequential/tables.dictionary", events=events, named=named)
    if named:
        dictionary = work.materialise(dictionary)
    table = partial(subquery, events=events, dictionary=dictionary, by=by)
    queries = {"sequences": table("sequential/tables.sequences", kept=sequences.rows, named=named)}
    if rules:
        has_lift = not options.has_reach and options.max_span is None and is_zero(options.min_gap)
        of = partial(table, "sequential/tables.rules", measures=rules.measures, has_lift=has_lift)
        queries["sequence_rules"] = of(rules=rules.rows, is_ranked=False)
        queries["top_sequence_rules"] = of(rules=rules.shortlist, is_ranked=True)
        if events.has_dates:  # Nothing else that is stored says so.
            for kind in ("sequence_rules", "top_sequence_rules"):
                tables[kind]["median_gap"] = _GAP_IN_DAYS
    if "segments" in tables:
        queries["segments"] = subquery(
            "sequential/tables.segments", events=events, by=by, min_counts=sequences.min_counts
        )
    return [Output(kind, queries[kind], each) for kind, each in tables.items()]
