"""The start that the verbs which mine baskets share."""

import json
from collections.abc import Collection

from sqlmine.engine.workspace import is_spark_frame
from sqlmine.errors import InputError, counted
from sqlmine.frequent import auto, estimate
from sqlmine.frequent.finish import try_having
from sqlmine.frequent.mine import Mined, Need, mine
from sqlmine.frequent.population import carried, populate
from sqlmine.frequent.segments import segments_note
from sqlmine.frequent.whole import whole_baskets
from sqlmine.inputs.baskets import Baskets, read_baskets
from sqlmine.inputs.widths import note_overview
from sqlmine.options.mining import MiningOptions, PositiveOptions
from sqlmine.verbs.verb import Job


def record_reading(job: Job, baskets: Baskets) -> None:
    run = job.run
    run.basket_count, run.item_count = baskets.count, baskets.items.row_count
    run.rows_read, run.skipped = baskets.reading.rows_read, baskets.reading.skipped
    run.rows_skipped = sum(baskets.reading.skipped.values())
    if baskets.reading.resolved:  # So that `recommend` can make the same items.
        run.options = json.dumps(
            json.loads(run.options) | baskets.reading.resolved, ensure_ascii=False
        )


def read_and_mine(
    job: Job, options: MiningOptions, need: Need, columns: Collection[str], *, limited: bool
) -> Mined:
    """Find a source's itemsets, and log the figures. `columns` are those that `having` may name."""
    if isinstance(options, PositiveOptions) and (options.spark or is_spark_frame(job.source)):
        return _on_spark(job, options, need, columns, limited=limited)
    held = auto.held_lines(job.work, options)
    baskets = read_baskets(job.work, job.source, options, options.carried(), held)
    return mine_baskets(job, baskets, options, need, columns, limited=limited)


def _on_spark(
    job: Job, options: PositiveOptions, need: Need, columns: Collection[str], *, limited: bool
) -> Mined:
    from sqlmine.cluster import sources
    from sqlmine.cluster.miner import SparkMiner

    options = sources.with_look_ups_here(options)
    baskets, miner = sources.read(job.work, job.source, options), SparkMiner(str(options.spark))
    mined = mine_baskets(job, baskets, options, need, columns, limited=limited, miner=miner)
    job.run.algorithm, job.run.algorithm_reason = "son", miner.reason
    return mined


def mine_baskets(
    job: Job,
    baskets: Baskets,
    options: MiningOptions,
    need: Need,
    columns: Collection[str],
    *,
    limited: bool,
    miner: auto.Miner | None = None,
) -> Mined:
    """The steps of `read_and_mine` after the reading, wherever the baskets came from."""
    work, run = job.work, job.run
    record_reading(job, baskets)
    if carried(options, "value") and (shape := baskets.reading.shape) != "lines":
        raise InputError(
            f"`value` needs an amount on each line, which a source of the {shape} shape "
            "does not have. Mine order lines, or leave `value` out."
        )
    if whole := whole_baskets(work, baskets, options):
        run.basket_count = whole.count
    if not options.columns:
        note_overview(work, whole.joined_up(work, baskets) if whole else baskets)
    if not options.verify:
        baskets, options = estimate.sample(work, baskets, options)
    population = populate(work, baskets, options, whole)
    try_having(work, population, options, columns)
    mined = mine(work, population, options, need, limited=limited, miner=miner)
    run.algorithm, run.algorithm_reason = mined.plan.algorithm, mined.plan.reason
    run.levels = work.levels
    run.min_count = min(mined.thresholds, default=None)
    if baskets.scale and run.min_count:
        run.algorithm, run.min_count = "sampling", round(run.min_count * baskets.scale)
    if population.segments and mined.thresholds:
        run.notes.append(segments_note(mined.thresholds))
    if reason := _why_empty(baskets, mined, options):
        run.notes.append(reason)
    return mined


def segment_tables(options: MiningOptions) -> tuple[str, ...]:
    return ("segments",) if options.by else ()


def lower_threshold(options: MiningOptions) -> str:
    """How to lower the threshold that these options set."""
    if options.top_wanted:
        return "`top` goes no lower than that; give a lower `min_count`."
    return f"Lower `{'min_support' if options.min_support else 'min_count'}`."


def _why_empty(baskets: Baskets, mined: Mined, options: MiningOptions) -> str | None:
    if not baskets.reading.rows_read:
        return "The tables are empty: the source has no rows."
    if not mined.population.baskets.lines.row_count:
        return "The tables are empty: every line of the source was skipped or removed."
    if max(mined.wanted_sizes, default=0) >= (options.min_size or 1):
        return None
    threshold = f"{counted(min(mined.thresholds), 'basket')}. {lower_threshold(options)}"
    if options.min_size or options.itemsets_kept != "all" or mined.is_marked:
        return f"No itemset that these options allow is in {threshold}"
    return f"The tables are empty: no item is in {threshold}"
