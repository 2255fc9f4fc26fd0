"""The `recommend` verb."""

from dataclasses import replace

from sqlmine.association.recommend import StoredRules, recommendations, stored_rules
from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared
from sqlmine.errors import InputError
from sqlmine.frequent.taxonomy import own_nodes, with_ancestors
from sqlmine.inputs.baskets import read_baskets
from sqlmine.inputs.files import is_file
from sqlmine.inputs.source import describe
from sqlmine.options.rules import RecommendOptions
from sqlmine.verbs.baskets import record_reading
from sqlmine.verbs.verb import Job, Verb

# Options that make the items what they were when the rules were mined.
_ITEM_OPTIONS = ("taxonomy", "kinds", "bins", "missing", "ignore_case")
_LAYOUT_OPTIONS = ("shape", "basket", "item", "quantity")
# These leave rows or cells out, or fit one file alone, so no other source inherits them.
_FILE_OPTIONS = ("skip_rows", "header_rows", "skip_columns", "encoding", "sheet", "separator")


def _as_mined(job: Job, options: RecommendOptions, stored: StoredRules) -> RecommendOptions:
    """The options, with those that were not given taken from the run that wrote the rules."""
    names = list(_ITEM_OPTIONS)
    declared_options, mined = options.declared(), stored.options
    run = stored.rules.run
    if run and is_file(job.source) and run.source == describe(job.source) != "-":
        names += _FILE_OPTIONS
    if not isinstance(job.source, list) and not any(getattr(options, n) for n in _LAYOUT_OPTIONS):
        names += _LAYOUT_OPTIONS
        # Then `basket`, `item` and the attributes go by the names column_1, column_2 and so on.
        if mined.get("header_rows") == 0 and mined.keys() & {"basket", "item", "kinds"}:
            names.append("header_rows")
    if options.taxonomy is None and isinstance(mined.get("taxonomy"), dict):
        raise InputError("These rules were mined with a frame as `taxonomy`. Give it here too.")
    inherited = {
        name: declared_options[name].parse(mined[name])
        for name in names
        if mined.get(name) not in (None, []) and getattr(options, name) is None
    }
    return replace(options, **inherited)


def _build(job: Job, options: RecommendOptions) -> list[Output]:
    work = job.work
    stored = stored_rules(work, options.rules)
    options = _as_mined(job, options, stored)
    carry = [("by", column, False) for column in stored.rules.segments]
    baskets = read_baskets(work, job.source, options, carry)
    record_reading(job, baskets)
    has_taxonomy = options.taxonomy is not None
    nodes = with_ancestors(work, baskets, options) if has_taxonomy else own_nodes(baskets)
    return [recommendations(work, stored, baskets, nodes, options.per_basket)]


VERB = Verb(
    name="recommend",
    summary="Offer each basket the best few items that it lacks, with the rule behind each.",
    options=RecommendOptions,
    tables=lambda options: {"recommendations": declared("recommendations")["columns"]},
    build=_build,
    first_argument="rules",
)
