"""NAME_sequences and NAME_sequence_rules."""

from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared, pick_columns
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.segments import segment_columns
from sqlmine.options.sequences import SequenceOptions, is_zero
from sqlmine.sequential.model import Events, Sequences


def columns(options: SequenceOptions) -> dict[str, dict[str, str]]:
    """The tables that these options write, each with its columns."""
    kinds = ["sequences", "sequence_rules"] if options.writes_rules else ["sequences"]
    kinds += ["segments"] if options.by and not options.columns else []
    tables = {kind: declared(kind)["columns"] for kind in kinds}
    segments = dict.fromkeys(options.by or (), "The segment: a column of the source.")
    folded = segment_columns(options.by, set().union(*tables.values()))
    if options.columns:
        wanted = [column for column in options.columns if column.strip().lower() not in folded]
        tables["sequences"] = pick_columns(wanted, tables["sequences"], "sequences")
    return {kind: segments | table for kind, table in tables.items()}


def outputs(
    work: Workspace, events: Events, sequences: Sequences, options: SequenceOptions
) -> list[Output]:
    tables = columns(options)
    named = not {"label", "sequence_id"}.isdisjoint(tables["sequences"])
    dictionary = subquery("sequential/dictionary", events=events, named=named)
    values = {
        "events": events,
        "dictionary": work.table("engine/select", relation=dictionary) if named else dictionary,
        "named": named,
        "by": options.by or (),
        "kept": sequences.kept,
        "thresholds": sequences.thresholds,
        "confidence": options.min_confidence,
        "has_lift": not options.has_reach and options.max_span is None and is_zero(options.min_gap),
    }
    return [
        Output(kind, subquery(f"sequential/{kind}_table", **values), table)
        for kind, table in tables.items()
    ]
