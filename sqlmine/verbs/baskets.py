"""The steps that the verbs which mine baskets share, each with its part of the run log."""

from collections.abc import Collection
from typing import cast

from sqlmine.engine.executor import LOCAL
from sqlmine.engine.workspace import is_spark_frame
from sqlmine.errors import InputError
from sqlmine.frequent import estimate
from sqlmine.frequent.columns import try_having
from sqlmine.frequent.estimate import AnyOptions
from sqlmine.frequent.mine import Method, Mined, run_miner
from sqlmine.frequent.population import Population, carried, constrain
from sqlmine.frequent.segments import note_split_keys, segments_note, threshold_baskets
from sqlmine.frequent.whole import whole_baskets
from sqlmine.inputs.baskets import Baskets, read_baskets
from sqlmine.inputs.widths import note_overview
from sqlmine.options.mining import MiningOptions, PositiveOptions
from sqlmine.verbs.verb import Job


def read(job: Job, options: AnyOptions) -> tuple[Baskets, AnyOptions, Method]:
    """The source's baskets, the options with any Spark look-ups fetched, and the way to mine."""
    if isinstance(options, PositiveOptions) and (options.spark or is_spark_frame(job.source)):
        if getattr(options, "holdout", None):
            raise InputError(
                "`holdout` does not work on Spark. Mine the earlier baskets there with `where`, "
                "and then run validate on the later ones."
            )
        from sqlmine.cluster import miner, sources

        fetched = sources.with_look_ups_here(options)
        baskets = sources.read(job.work, job.source, fetched)
        return baskets, cast(AnyOptions, fetched), miner.SparkMiner(baskets.executor, options)
    return read_baskets(job.work, job.source, options, options.carried()), options, run_miner


def prepare(
    job: Job,
    baskets: Baskets,
    options: MiningOptions,
    columns: Collection[str],
    *,
    only_items: bool = False,
) -> Population:
    """Describe the baskets, and apply the options to them. `having` may name these `columns`."""
    work = job.work
    job.record_reading(baskets)
    if carried(options, "value") and (shape := baskets.reading.shape) != "lines":
        raise InputError(
            f"`value` needs an amount on each line, which a source of the {shape} shape does not "
            "have. Mine order lines, or leave `value` out."
        )
    if whole := whole_baskets(work, baskets, options):
        job.run.basket_count = whole.count
    elif baskets.executor is LOCAL:
        note_split_keys(work, baskets.reading, baskets.count, len(options.by or ()))
    if not options.columns:
        note_overview(work, whole.joined_up(work, baskets) if whole else baskets)
    if not options.verify:
        baskets, options = estimate.sample(work, baskets, options)
    population = constrain(work, baskets, options, whole, only_items=only_items)
    try_having(work, population, options, columns)
    return population


def record_mining(job: Job, mined: Mined, options: MiningOptions) -> None:
    run, population, min_counts = job.run, mined.population, mined.itemsets.min_counts
    run.algorithm, run.algorithm_reason = mined.plan.algorithm, mined.plan.reason
    run.levels, run.min_count = (
        mined.itemsets.levels,
        min(min_counts) if population.floors else None,
    )
    if (scale := population.baskets.scale) and run.min_count:
        run.algorithm, run.min_count = "sampling", round(run.min_count * scale)
    if population.segments and population.floors:
        run.notes.append(segments_note(min_counts))
    if reason := _why_empty(mined, options):
        run.notes.append(reason)


def segment_tables(options: MiningOptions) -> tuple[str, ...]:
    return ("segments",) if options.by else ()


def lower_threshold(options: MiningOptions) -> str:
    """How to lower the threshold that these options set."""
    if options.top_wanted:
        return "`top` goes no lower than that; give a lower `min_count`."
    return f"Lower `{'min_support' if options.min_support else 'min_count'}`."


def _why_empty(mined: Mined, options: MiningOptions) -> str | None:
    population = mined.population
    if not population.baskets.reading.rows_read:
        met = " that meet `where`" if options.where else ""
        return f"The tables are empty: the source has no rows{met}."
    if not population.baskets.lines.row_count:
        return "The tables are empty: every line of the source was skipped or removed."
    if max(mined.wanted_sizes, default=0) >= (options.min_size or 1):
        return None
    threshold = f"{threshold_baskets(mined.itemsets.min_counts)}. {lower_threshold(options)}"
    if options.min_size or options.itemsets_kept != "all" or population.is_filtered:
        return f"No itemset that these options allow is in {threshold}"
    return f"The tables are empty: no item is in {threshold}"
