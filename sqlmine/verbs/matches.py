"""The `matches` verb."""

import json

from sqlmine.catalog.display import unit
from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import check_keys_free, declared, own_columns
from sqlmine.covering.baskets import matching_baskets
from sqlmine.covering.patterns import Patterns, chosen_patterns
from sqlmine.covering.reading import (
    applicable,
    carried,
    explaining_where,
    reading_options,
    sequence_options,
)
from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.errors import counted
from sqlmine.frequent.segments import note_split_keys
from sqlmine.inputs.baskets import read_baskets
from sqlmine.inputs.lines import Reading
from sqlmine.offers.matching import Matched
from sqlmine.offers.stored import explaining_inherited
from sqlmine.options.matches import MatchesOptions
from sqlmine.sequential.events import read_events
from sqlmine.verbs.verb import Job, Verb

_KIND = "matches"


def _build(job: Job, options: MatchesOptions) -> list[Output]:
    """Choose the patterns, read the source as theirs was read, and list each one's cover."""
    patterns = chosen_patterns(job.work, options)
    table = patterns.stored.table
    job.run.options = json.dumps(
        json.loads(job.run.options) | {"patterns": table.kind}, ensure_ascii=False
    )
    options = applicable(patterns, options)
    as_mined = reading_options(job.work, job.source, options, patterns.stored)
    find = _objects if patterns.are_sequences else _baskets
    with explaining_where(options, as_mined), explaining_inherited(options):
        reading, matched, matches = find(job, patterns, as_mined)
    _remark(job, patterns, matches, options)

    keys = [column for column, _ in reading.key_columns]
    query = subquery(
        "covering/patterns.table",
        matches=matches,
        rules=matched.rules,
        patterns=patterns,
        keys=reading.keys,
        names=keys,
    )
    own = [patterns.id_column, *patterns.labels, *(["has_consequent"] * patterns.are_rules)]
    comments = {column: declared(_KIND)["columns"][column] for column in own}
    return [Output(_KIND, query, dict.fromkeys(keys, "The basket or object.") | comments)]


def _baskets(
    job: Job, patterns: Patterns, options: MatchesOptions
) -> tuple[Reading, Matched, Table]:
    work = job.work
    baskets = read_baskets(work, job.source, options, carried(job.source, options, patterns.stored))
    job.record_reading(baskets)
    note_split_keys(work, baskets.reading, baskets.count, len(patterns.stored.table.segments))
    _check_keys(baskets.reading)
    return baskets.reading, *matching_baskets(work, baskets, patterns, options)


def _objects(
    job: Job, patterns: Patterns, options: MatchesOptions
) -> tuple[Reading, Matched, Table]:
    from sqlmine.covering.objects import load_events, matching_objects  # It loads numpy.

    work = job.work
    work.observer.stage("Reading the source")
    with work.transaction():  # One snapshot of a table, however many times it is scanned.
        events = read_events(work, job.source, sequence_options(options, patterns.stored))
        job.record_reading(events)
        _check_keys(events.reading)
        matched, chunks = load_events(work, events, patterns)
    return events.reading, matched, matching_objects(work, chunks, matched, patterns, options)


def _check_keys(reading: Reading) -> None:
    check_keys_free(dict(reading.key_columns), own_columns(_KIND))


def _remark(job: Job, patterns: Patterns, matches: Table, options: MatchesOptions) -> None:
    work, table, chosen = job.work, patterns.stored.table, patterns.rows.row_count
    if not chosen:
        why = "has no row that meets `having`" if options.having else "is empty"
        wider = f" To look beyond the shortlist, give `patterns` {table.kind[4:]}."
        work.notes.append(f"{table.title} {why}.{wider * table.kind.startswith('top_')}")
        return
    found, units = work.row("covering/patterns.reach", matches=matches)
    work.notes.append(
        f"Looked for {counted(chosen, 'pattern')} of {table.title}, and matched {found:,} to "
        f"{counted(units, unit(job.run))}."
    )
    if (counting := patterns.stored.options.get("counting", "cobj")) != "cobj":
        work.notes.append(f"Each object is listed once, but the counts were by {counting}.")


VERB = Verb(
    name="matches",
    summary="List the baskets or objects that match stored rules, itemsets, drivers or sequences.",
    options=MatchesOptions,
    tables=lambda options: {_KIND: declared(_KIND)["columns"]},
    build=_build,
    first_argument="rules",
)
