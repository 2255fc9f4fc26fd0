"""The `validate` verb."""

import os
from dataclasses import replace

from sqlmine.catalog.publish import Output
from sqlmine.errors import InputError
from sqlmine.frequent.segments import note_split_keys
from sqlmine.inputs.baskets import read_baskets
from sqlmine.inputs.source import describe
from sqlmine.offers.matching import note_unknown
from sqlmine.offers.stored import StoredRules, as_mined, explaining_inherited, stored_rules
from sqlmine.options.offers import ValidateOptions
from sqlmine.options.rules import RuleOptions
from sqlmine.validation.pipeline import validated, validation_tables
from sqlmine.validation.sample import prepare_sample
from sqlmine.verbs.verb import Job, Verb

# Besides those that make the items, these shape the counts, the baseline and the tests.
_INHERITED = ("exclude", "max_item_support", "max_width", "within", "customer", "significance")


def _build(job: Job, given: ValidateOptions) -> list[Output]:
    """Read the baskets as the mined ones were read, test the rules there, and score the offers."""
    work = job.work
    stored = stored_rules(work, given.rules)
    if not stored.items:
        raise InputError(
            f"{stored.table.title} has no table of its items beside it, as after a run with "
            "`columns`, so its best sellers are unknown. Mine again without `columns`."
        )
    validation_tables(stored.table.segments)
    options = _as_mined(job.source, given, stored)
    with explaining_inherited(given):
        baskets = read_baskets(work, job.source, options, options.carried())
    job.record_reading(baskets)
    note_split_keys(work, baskets.reading, baskets.count, len(stored.table.segments))
    sample = prepare_sample(work, stored, baskets, options)
    if baskets.lines.row_count and sample.matched.known.row_count and not sample.codes.row_count:
        raise InputError(
            f"No item of these baskets is in {stored.items.title}"
            f"{', for its segment' * bool(options.by)}, so there is nothing to test. Check the "
            f"source{', its segments' * bool(options.by)}, and that `item` names the mined column."
        )
    if sample.codes.row_count < sample.matched.known.row_count / 2:  # Perhaps other codes.
        note_unknown(work, sample.matched, stored.items.title)
    outputs = validated(work, stored, sample, options, given.per_basket)
    if _may_be_mined_rows(job.source, given, stored):
        work.notes.append(
            "The rules were mined from this source too. If it still holds those baskets, these "
            "figures flatter them: pick the others with `where`, or mine with `holdout`."
        )
    return outputs


def _as_mined(source: object, given: ValidateOptions, stored: StoredRules) -> RuleOptions:
    """The options under which mining the source would give figures to compare with the stored."""
    reading, mined = as_mined(source, given, stored), stored.options
    both = reading.declared().keys() & RuleOptions.declared().keys()
    own = {name: value for name in both if (value := getattr(reading, name)) is not None}
    options = RuleOptions(**own, by=tuple(stored.table.segments) or None)
    names = list(_INHERITED)
    if mined.get("exclude") and not (given.label or given.labels is not None):
        # It may name an item by its label. The log holds no frame.
        names += [name for name in ("label", "labels") if not isinstance(mined.get(name), dict)]
    return replace(options, **stored.inherited(options, names))


def _may_be_mined_rows(source: object, given: ValidateOptions, stored: StoredRules) -> bool:
    run = stored.table.run
    is_same = run and isinstance(source, str | os.PathLike) and run.source == describe(source)
    return bool(is_same and given.where in (None, stored.options.get("where")))


VERB = Verb(
    name="validate",
    summary="Test stored rules on other baskets, and score their offers against best sellers.",
    options=ValidateOptions,
    tables=lambda options: validation_tables(()),
    build=_build,
    first_argument="rules",
)
