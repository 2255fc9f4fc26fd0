"""The `sequences` verb."""

from sqlmine.catalog.publish import Output
from sqlmine.errors import counted
from sqlmine.frequent.segments import segments_note
from sqlmine.options.sequences import SequenceOptions
from sqlmine.sequential import tables
from sqlmine.sequential.events import read_events
from sqlmine.sequential.model import Events, SequenceRules, Sequences
from sqlmine.verbs.verb import Job, Verb


def _build(job: Job, options: SequenceOptions) -> list[Output]:
    from sqlmine.sequential.counting.chunks import load  # These load numpy.
    from sqlmine.sequential.mine import find_sequences
    from sqlmine.sequential.rules import find_rules

    work, run = job.work, job.run
    work.observer.stage("Reading the source")
    with work.transaction():  # One snapshot of a table, however many times it is scanned.
        events = read_events(work, job.source, options)
        job.record_reading(events)
        chunks = load(work, events, with_rare=options.writes_rules)
    sequences = find_sequences(work, events, chunks, options)
    run.algorithm, run.algorithm_reason = "gsp", _reason(len(chunks.readers))
    run.min_count = min(sequences.min_counts, default=options.least_count(0))
    run.levels = sequences.levels
    rules = find_rules(work, events, chunks, sequences, options) if options.writes_rules else None
    run.notes.extend(_remarks(events, sequences, rules, options))
    return tables.outputs(work, events, sequences, rules, options)


def _reason(chunk_count: int) -> str:
    turns = f" To fit in memory, it took {chunk_count:,} chunks in turn." if chunk_count > 1 else ""
    return f"It is the miner of sequences.{turns}"


def _remarks(
    events: Events, sequences: Sequences, rules: SequenceRules | None, options: SequenceOptions
) -> list[str]:
    if not events.count:
        if events.reading.rows_read:
            return ["The tables are empty: every row of the source was skipped."]
        met = " that meet `where`" if options.where else ""
        return [f"The tables are empty: the source has no rows{met}."]
    remarks = []
    if not sequences.row_count:
        remarks.append(
            "The tables are empty: no sequence that the options allow reaches the threshold. "
            "Give a lower `min_count` or `min_support`."
            if max(sequences.min_counts) > 1
            else "The tables are empty: no sequence that the options allow occurs even once."
        )
    if options.counting != "cobj":
        unit = "window" if options.counts_windows else "distinct time"
        remarks.append(
            f"Counts are by {options.counting}, and support is out of "
            f"{counted(sum(events.totals), unit)}. Only cobj has rules."
        )
    elif events.count == 1:
        remarks.append("There is one object, so no count passes 1. Try `counting` cdist.")
    elif rules and sequences.row_count and not rules.shortlist_length:
        remarks.append(
            "The shortlist is empty: no rule that reaches `min_confidence` stands out from "
            "chance. A sequence can be common just because its items are."
        )
    if options.by:
        remarks.append(segments_note(sequences.min_counts))
    return remarks


VERB = Verb(
    name="sequences",
    summary="Find what often happens in order, and what tends to come next.",
    options=SequenceOptions,
    tables=tables.columns,
    build=_build,
)
