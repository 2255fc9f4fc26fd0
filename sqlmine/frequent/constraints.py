"""What the options ask of an itemset's items, applied before and after a miner."""

from dataclasses import replace

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent import cover
from sqlmine.frequent.collect import condense, sizes_of
from sqlmine.frequent.model import LARGEST_SIZE, Goal, Itemsets
from sqlmine.frequent.naming import Named
from sqlmine.frequent.population import Population


def narrowed(work: Workspace, population: Population) -> tuple[Table, int]:
    """The lines that a wanted itemset can come from, and the flag that chose them, or 0.

    Such an itemset holds an item of each required flag, so only the baskets with an item of the
    rarest flag need be mined.
    """
    baskets, vocabulary = population.baskets, population.vocabulary
    if not population.required:
        return baskets.lines, 0
    flags = [int(flag) for flag in population.required]
    totals = work.row("frequent/constraints.flag_lines", vocabulary=vocabulary, flags=flags)
    _, rarest = min(zip(totals, flags, strict=True))
    sides = Named.antecedent_in | Named.consequent_in
    lines = baskets.executor.table(
        work,
        "frequent/constraints.narrowed",
        lines=baskets.lines,
        vocabulary=vocabulary,
        flag=rarest,
        allowed=int(sides) if sides in population.required else None,
    )
    return lines, rarest


def for_miner(population: Population, goal: Goal) -> Goal:
    if population.forbids and goal.keep != "all":  # They are judged among the permitted ones.
        goal = replace(goal, keep="all", max_size=LARGEST_SIZE)
    return replace(goal, max_rows=goal.max_found) if population.is_filtered else goal


def applied(work: Workspace, population: Population, goal: Goal, found: Itemsets) -> Itemsets:
    """What a goal asks for, out of what a miner found for `for_miner(goal)`."""
    relation = found.relation
    if population.forbids:
        relation = permitted_only(relation, population)
        if goal.keep != "all":
            relation = condense(work, cover.keyed(work, relation, goal.vocabulary), goal)
    if ratio := population.support_ratio:
        relation = subquery(
            "frequent/constraints.balanced",
            itemsets=relation,
            vocabulary=goal.vocabulary,
            ratio=ratio,
        )
    if relation is found.relation:
        return found
    table = work.materialise(relation)
    return replace(found, relation=table, sizes=sizes_of(work, table))


def permitted_only(itemsets: Name | Sql, population: Population) -> Sql:
    return subquery(
        "frequent/constraints.permitted",
        itemsets=itemsets,
        vocabulary=population.vocabulary,
        conflicts=population.conflicts,
        classes=population.classes,
    )


def wanted(population: Population, itemsets: Name | Sql) -> Name | Sql:
    """Those with an item of each required flag."""
    required = int(population.required)
    return _flagged(population, itemsets, required, required) if required else itemsets


def without(work: Workspace, population: Population, itemsets: Itemsets, flag: int) -> Table:
    """The itemsets that have no item of this flag, ready for `recounted`."""
    lacking = _flagged(population, itemsets.relation, flag, 0)
    return cover.keyed(work, lacking, population.vocabulary)


def recounted(
    work: Workspace, population: Population, itemsets: Itemsets, partial: Table, flag: int
) -> Itemsets:
    """The itemsets, with the `partial` ones counted in all the baskets."""
    baskets = population.baskets
    lines = cover.keyed_lines(baskets.lines, population.vocabulary)
    words = baskets.executor.table(work, "frequent/cover.bitmaps", lines=lines)
    counts = cover.counts(partial, words)
    table = work.table(
        "frequent/constraints.recounted",
        whole=_flagged(population, itemsets.relation, flag, flag),
        partial=partial,
        counts=baskets.executor.tally(work, "engine/tables.select", relation=counts),
    )
    return replace(itemsets, relation=table)


def _flagged(population: Population, itemsets: Name | Sql, flags: int, held: int) -> Sql:
    return subquery(
        "frequent/constraints.flagged",
        itemsets=itemsets,
        vocabulary=population.vocabulary,
        flags=flags,
        held=held,
    )
