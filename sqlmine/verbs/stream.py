"""The `stream` verb."""

from dataclasses import replace
from functools import partial

from sqlmine.association.tables import every_column
from sqlmine.catalog import runlog
from sqlmine.catalog.publish import Output
from sqlmine.engine.locks import lock
from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import is_spark_frame
from sqlmine.errors import InputError
from sqlmine.frequent.mine import Mined, mine, run_miner
from sqlmine.inputs.baskets import read_baskets
from sqlmine.options.stream import StreamOptions
from sqlmine.streaming.baskets import counted_lines, tallied_baskets
from sqlmine.streaming.fit import question_of
from sqlmine.streaming.intake import Window, take_in
from sqlmine.streaming.state import BATCHES, LINES, SETTINGS, State, StreamSettings, load, save
from sqlmine.streaming.tally import INCREMENTAL, SETS, SLOTS, Tally, is_worth_keeping, mine_afresh
from sqlmine.verbs.baskets import prepare, record_mining
from sqlmine.verbs.rules import most_itemsets, rule_outputs, rule_tables
from sqlmine.verbs.verb import Job, Verb


def _build(job: Job, options: StreamOptions) -> list[Output]:
    work, run, destination = job.work, job.run, job.destination
    if destination.is_temporary:
        raise InputError("A stream cannot be temporary. Give an `into` outside the schema temp.")
    if is_spark_frame(job.source):
        raise InputError(
            "A stream keeps and counts its batches in DuckDB, not on Spark. Give it the new "
            "batches as a table, a file or a local frame."
        )
    # A second stream under this name waits, and then goes on from what this one took in.
    work.cleanup.enter_context(lock("into", str(destination.table("")).lower()))
    state = load(work, destination, restart=bool(options.restart))
    window = take_in(work, job.source, options, state)
    question = question_of(work, options)
    is_same = window.stored and state.settings and state.settings.question == question
    outputs = []
    if window.has_moved or not is_same or not state.is_current(VERB.kinds(options)):
        mined, tally = _mine(job, state, window, options)
        # The source may lack some of the baskets, so no macro may look for them there.
        main, *others = rule_outputs(replace(job, source=None), mined, options)
        keep = partial(_save, job, state, window, question, tally)
        outputs = [replace(main, alongside=keep), *others]
    else:
        writer = str(state.destination.writer(SETTINGS))
        if last := runlog.read(work, state.destination, [writer]).get(writer):
            run.basket_count, run.item_count = last.basket_count, last.item_count
            run.min_count = last.min_count
    reading = window.read.reading
    run.rows_read, run.skipped = reading.rows_read, reading.skipped | run.skipped
    run.rows_skipped = sum(run.skipped.values())
    return outputs


def _mine(
    job: Job, state: State, window: Window, options: StreamOptions
) -> tuple[Mined, Tally | None]:
    work, every = job.work, every_column("rules", options)
    keeps_tally, tally = is_worth_keeping(options), None
    if keeps_tally:
        from sqlmine.streaming.update import update

        tally = update(work, state, window, options)
    if tally:
        baskets = tallied_baskets(work, window, tally, options)
    else:
        baskets = read_baskets(work, counted_lines(window), options, options.carried())
        tally = mine_afresh(work, baskets, options) if keeps_tally else None
    population = prepare(job, baskets, options, every)
    mined = mine(
        work, population, options, most_itemsets(options), tally.answer if tally else run_miner
    )
    record_mining(job, mined, options)
    return mined, tally


def _save(job: Job, state: State, window: Window, question: str, tally: Tally | None) -> None:
    is_mined = not tally or tally.plan.algorithm != INCREMENTAL
    settings = StreamSettings(window.reading, question)
    tables: dict[str, Name | Sql] = {
        BATCHES: subquery("streaming/state.known", plan=window.plan, is_mined=is_mined),
        LINES: window.taken,
    }
    if tally:
        settings = replace(settings, bound=tally.bound, max_size=tally.max_size)
        tables |= {SLOTS: tally.slots, SETS: tally.sets}
    save(job.work, state, job.run.run_id, settings, tables, window.plan if window.stored else None)


VERB = Verb(
    name="stream",
    summary="Keep itemsets and rules current as batches arrive, change and expire.",
    options=StreamOptions,
    tables=rule_tables,
    build=_build,
)
