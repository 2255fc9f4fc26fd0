"""From stored rules and other baskets to NAME_validation, NAME_evaluation and their summary."""

from collections.abc import Sequence

from sqlmine.association.significance import LEVEL
from sqlmine.catalog.display import noted_unit
from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared
from sqlmine.engine.quoting import Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import counted
from sqlmine.frequent.finish import finished
from sqlmine.frequent.segments import segment_columns
from sqlmine.frequent.variety import LENGTH
from sqlmine.offers.stored import StoredRules
from sqlmine.options.rules import RuleOptions
from sqlmine.validation.evaluation import outcomes
from sqlmine.validation.sample import Sample
from sqlmine.validation.verdicts import verdicts

_VERDICTS = {
    "unsure": "significant alone, but not among so many",
    "padded": "an item adds nothing",
    "chance": "not significant",
    "unseen": "a side is in no basket",
}
_CLEAR_Z = 1.96  # McNemar's test at 5%, on the baskets where just one method found the item.


def validation_tables(by: Sequence[str] | None) -> dict[str, dict[str, str]]:
    """The two tables' columns. A column of `by` may not have the name of one."""
    tables = {kind: declared(kind)["columns"] for kind in ("validation", "evaluation")}
    segment_columns(by, {column for columns in tables.values() for column in columns})
    return tables


def validated(
    work: Workspace, stored: StoredRules, sample: Sample, options: RuleOptions, per_basket: int
) -> list[Output]:
    """The two tables. The notes sum them up."""
    per_basket = min(per_basket, max(sample.matched.known.row_count, 1))
    # SQL and compiled code take turns, and the process keeps much of what the latter has freed.
    with work.budget.lending(work.budget.memory // 3):
        judged = verdicts(work, sample, options, options.significance or LEVEL)
        fared = outcomes(work, sample, per_basket, options.seed or 0)
    validation = subquery("validation/verdicts.table", verdicts=judged, stored=stored)
    evaluation = subquery("validation/evaluation.table", outcomes=fared, per_basket=per_basket)
    work.notes.extend(_sum_up_rules(work, judged, validation, stored.table.kind))
    work.notes.append(_sum_up_offers(work, fared, per_basket))

    leading = dict.fromkeys(stored.table.segments, "The segment.")
    scores = Output("evaluation", evaluation, declared("evaluation")["columns"])
    return [
        Output("validation", validation, leading | declared("validation")["columns"]),
        finished(scores, sample.population, options),
    ]


def _sum_up_rules(work: Workspace, judged: Table, validation: Sql, kind: str) -> list[str]:
    noun, leaders, last_rank = "rule", "on the shortlist", LENGTH
    if kind == "related":
        noun, leaders, last_rank = "companion", "that rank first", 1
    tally: dict[str, int] = dict(work.run("validation/verdicts.tally", verdicts=judged))
    leading, leading_held, before, now = work.row(
        "validation/verdicts.overview", validation=validation, last_rank=last_rank
    )
    also = f", and {leading_held:,} of the {leading:,} {leaders}" if leading else ""
    sentences = [f"{tally.get('holds', 0):,} of the {counted(judged.row_count, noun)} hold{also}."]
    if others := [f"{v} {tally[v]:,} ({text})" for v, text in _VERDICTS.items() if v in tally]:
        sentences.append(f"The others: {', '.join(others)}.")
    if now is not None:
        sentences.append(f"Mean confidence: {before:.1%} as mined, and {now:.1%} in these baskets.")
    return sentences


def _sum_up_offers(work: Workspace, fared: Table, per_basket: int) -> str:
    baskets, found, by_sellers, differing, served = work.row(
        "validation/evaluation.overview", outcomes=fared
    )
    if not baskets:
        return "No basket has two items, so none could be hidden to score the offers."
    is_clear = (found - by_sellers) ** 2 * baskets > _CLEAR_Z**2 * differing
    verdict = "better than" if found > by_sellers else "worse than"
    tried = counted(baskets, noted_unit(work.notes))
    return (
        f"The offers do {verdict if is_clear else 'about as well as'} best sellers: the first "
        f"{per_basket:,} find a hidden item in {found:.1%} of {tried}, "
        f"against {by_sellers:.1%}. A rule makes an offer to {served:.0%} of them."
    )
