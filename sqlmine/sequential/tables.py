"""NAME_sequences, NAME_sequence_rules and its shortlist."""

from functools import partial

from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared, pick_columns
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.segments import segment_columns
from sqlmine.options.sequences import SequenceOptions, is_zero
from sqlmine.sequential.model import Events, Rules, Sequences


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
    rules: Rules | None,
    options: SequenceOptions,
) -> list[Output]:
    tables = columns(options)
    named = not {"label", "sequence_id"}.isdisjoint(tables["sequences"])
    dictionary = subquery("sequential/dictionary", events=events, named=named)
    values = {
        "events": events,
        "dictionary": work.materialise(dictionary) if named else dictionary,
        "named": named,
        "by": options.by or (),
        "kept": sequences.kept,
        "thresholds": sequences.thresholds,
        "has_lift": not options.has_reach and options.max_span is None and is_zero(options.min_gap),
    }
    queries = {"sequences": subquery("sequential/sequences_table", **values)}
    if rules:
        table = partial(subquery, "sequential/sequence_rules_table", measures=rules.measures)
        queries["sequence_rules"] = table(rules=rules.kept, is_ranked=False, **values)
        queries["top_sequence_rules"] = table(rules=rules.shortlist, is_ranked=True, **values)
    if "segments" in tables:
        queries["segments"] = subquery("sequential/segments_table", **values)
    return [Output(kind, queries[kind], table) for kind, table in tables.items()]
