"""The baskets that hold each pattern."""

from collections.abc import Iterator
from functools import partial

from sqlmine.covering.patterns import Patterns, too_many
from sqlmine.engine.parts import in_parts
from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent import cover
from sqlmine.frequent.naming import Named, flagged
from sqlmine.frequent.taxonomy import own_nodes, with_ancestors
from sqlmine.inputs.baskets import Baskets
from sqlmine.offers.matching import Matched, match
from sqlmine.options.matches import MatchesOptions

_FIRST_BATCH, _LARGEST_BATCH = 250, 64_000  # Patterns.
_BYTES_PER_WORD = 400  # In the hash tables of one statement.


def matching_baskets(
    work: Workspace, baskets: Baskets, patterns: Patterns, options: MatchesOptions
) -> tuple[Matched, Table]:
    """The numbered patterns, and rows of rule, basket and has_consequent.

    The commonest patterns go first, in growing batches, so that too many rows are soon refused.
    """
    matched, lines = _in_terms_of_keys(work, baskets, patterns, options)
    work.observer.stage("Finding each pattern's baskets")
    words = cover.bitmaps(work, matched.keyed(lines))
    rarities = work.table("covering/baskets.rarities", words=words, known=matched.known)
    ordered = work.table("covering/baskets.commonest_first", rules=matched.rules)
    found, row_count = [], 0
    for first, end in _batches(ordered.row_count):
        sets = work.table(
            "covering/baskets.sets",
            rules=ordered,
            first=first,
            end=end,
            rarities=rarities,
            with_antecedents=options.consequent != "present",
        )
        step = partial(_words_of_matches, sets, options.consequent)
        size = words.row_count * _BYTES_PER_WORD
        found.append(work.materialise(in_parts(work, words, step, key="word", size=size)))
        row_count += work.value("covering/baskets.row_count", words=found[-1])
        if row_count > options.max_patterns:
            raise too_many(options)
    work.release(words)
    every = subquery("engine/tables.union", relations=found)
    matches = work.table("covering/baskets.spelled_out", words=every)
    work.release(*found)
    return matched, matches


def _in_terms_of_keys(
    work: Workspace, baskets: Baskets, patterns: Patterns, options: MatchesOptions
) -> tuple[Matched, Name | Sql]:
    """What `match` gives, and the lines that count. An excluded item counts for no category."""
    lines: Name | Sql = baskets.lines
    if options.taxonomy is None:
        return match(work, patterns.as_rules, baskets, own_nodes(baskets)), lines
    nodes = with_ancestors(work, baskets, options)
    if excluded := tuple(patterns.stored.options.get("exclude", ())):
        flags = flagged(work, nodes.relation, baskets.item_type, {Named.exclude: excluded})
        lines = subquery("covering/baskets.unflagged", lines=lines, nodes=flags)
    return match(work, patterns.as_rules, baskets, nodes), lines


def _batches(pattern_count: int) -> Iterator[tuple[int, int]]:
    """Ranges of patterns: at least one, even of none."""
    first, size = 0, _FIRST_BATCH
    while first < max(pattern_count, 1):
        yield first, first + size
        first, size = first + size, min(4 * size, _LARGEST_BATCH)


def _words_of_matches(sets: Name, consequent: str, words: Name | Sql) -> Sql:
    covers = cover.covers(sets, words)
    return subquery("covering/baskets.words", covers=covers, consequent=consequent)
