"""The `rules` verb."""

from functools import cache

from sqlmine.association import tables
from sqlmine.association.general import compare_with_general
from sqlmine.association.generate import Rules, Sets, generate, too_many_rules
from sqlmine.association.shortlist import shortlist
from sqlmine.association.significance import Test
from sqlmine.catalog.publish import Output
from sqlmine.catalog.schema import declared
from sqlmine.errors import counted
from sqlmine.frequent import tables as itemset_tables
from sqlmine.inputs.widths import widest_basket
from sqlmine.options.mining import RuleOptions
from sqlmine.verbs.itemsets import lower_threshold, read_and_mine
from sqlmine.verbs.verb import Job, Verb


def _tables(options: RuleOptions) -> dict[str, dict[str, str]]:
    others = () if options.columns else ("items", "itemsets", "top_rules", "rule_items")
    main = {"rules": tables.rule_columns(options)}
    return main | {kind: declared(kind)["columns"] for kind in others}


def _build(job: Job, options: RuleOptions) -> list[Output]:
    work, columns = job.work, tables.rule_columns(options)
    baskets, itemsets = read_and_mine(job, options, published=not options.columns, codes=True)
    items = itemset_tables.dictionary(work, baskets, itemsets, counts=True, names=True)
    described = itemset_tables.described(itemsets, items)
    stored = work.table("association/sets", itemsets=described, sides=tables.side_columns(columns))
    sets = Sets(stored, items, itemsets.sizes, baskets.count)

    @cache
    def test() -> Test:
        return Test(sets, options, widest_basket(work, baskets))

    limit = options.work_limit if options.significance else options.max_patterns
    rules = confident = generate(work, sets, options, limit)
    if options.significance:
        rules = test().keep_significant(work, rules, options.significance)
    if rules.row_count > options.max_patterns:
        raise too_many_rules(options.max_patterns, options)
    if itemsets.sizes and not rules.row_count:
        work.notes.append(
            f"There are no rules: {_why_none(sets, confident, itemsets.min_count, options)}"
        )
    if not tables.GENERAL_COLUMNS.isdisjoint(columns):
        rules = compare_with_general(work, sets, rules)
    main = tables.rules_output("rules", sets, rules.relation, options, columns)
    if options.columns:
        return [main]

    chosen = shortlist(work, sets, rules, test())
    if rules.row_count:
        _remark(job, sets, rules, chosen.row_count)
    top_columns = declared("top_rules")["columns"] | columns
    return [
        itemset_tables.items_output(baskets, items),
        itemset_tables.itemsets_output(
            baskets, stored, options.min_size, declared("itemsets")["columns"]
        ),
        main,
        tables.rules_output("top_rules", sets, chosen, options, top_columns),
        tables.rule_items_output(job.destination),
    ]


def _why_none(sets: Sets, confident: Rules, min_count: int, options: RuleOptions) -> str:
    size = max(2, options.min_size or 2)
    if size not in sets.sizes:
        return f"no {size} items share {counted(min_count, 'basket')}. {lower_threshold(options)}"
    if not confident.row_count:
        return f"none reaches `min_confidence` {float(options.min_confidence):g}. Lower it."
    return f"none of the {confident.row_count:,} confident ones passes `significance`."


def _remark(job: Job, sets: Sets, rules: Rules, shortlisted: int) -> None:
    in_rules = job.work.value("association/items_in_rules", sets=sets.table, rules=rules.relation)
    job.work.notes.insert(0, f"{in_rules:,} of the {job.run.item_count:,} items appear in a rule.")
    if not shortlisted:
        job.work.notes.append("No rule stands out from chance, so the shortlist is empty.")


VERB = Verb(
    name="rules",
    summary="Find association rules, with their measures and a shortlist of the best.",
    options=RuleOptions,
    tables=_tables,
    build=_build,
)
