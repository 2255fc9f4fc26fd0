"""Which stored patterns to match, and those patterns in one layout."""

from dataclasses import dataclass, replace

from sqlmine.catalog.stored import StoredTable, reading
from sqlmine.engine.parsing import parse_condition
from sqlmine.engine.quoting import Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.errors import InputError, TooManyPatterns, listing
from sqlmine.offers.stored import StoredRules
from sqlmine.options.matches import PATTERN_TABLES, MatchesOptions

_RULE_LABELS = ("antecedent_label", "consequent_label")
# By kind of table: the id, the columns that hold the items, and those that show them.
_COLUMNS = {
    "rules": ("rule_id", ("antecedent", "consequent"), _RULE_LABELS),
    "related": ("rule_id", ("item", "related_item"), _RULE_LABELS),
    "itemsets": ("itemset_id", ("items",), ("label",)),
    "drivers": ("itemset_id", ("items",), ("label",)),
    "sequences": ("sequence_id", ("elements",), ("label",)),
    "sequence_rules": ("sequence_id", ("antecedent", "consequent"), _RULE_LABELS),
}


@dataclass(frozen=True)
class Patterns:
    stored: StoredRules  # The table that they are from, with its run.
    rows: Table  # See `as_rules` in covering/patterns.sql.
    as_rules: StoredRules  # Those rows, for `match`.
    id_column: str
    labels: list[str]  # The columns that show a pattern.
    are_rules: bool
    are_sequences: bool


def chosen_patterns(work: Workspace, options: MatchesOptions) -> Patterns:
    """The rows of the stored table that meet `having`."""
    table = _stored_table(work, options)
    kind = table.kind.removeprefix("top_")
    id_column, sides, labels = _COLUMNS[kind]
    if missing := [column for column in (id_column, *sides) if column not in table.types]:
        raise InputError(
            f"{table.title} lacks {listing(missing)}, which matching needs. "
            "Mine again without `columns`, or add those to it."
        )
    are_rules = len(sides) == 2
    if options.consequent != "present" and not are_rules:
        raise InputError(
            f"`consequent` is for rules, and {table.title} holds {kind}. Leave it out, or name a "
            "table of rules as `patterns`."
        )
    shown = [column for column in labels if column in table.types or kind == "related"]
    having = options.having and parse_condition(options.having, "`having`")
    cause = f"`having` is not a condition on {table.title}, whose columns are: "
    with work.blame(f"{cause}{listing(table.types, 70)}.\n"):
        rows = work.table(
            "covering/patterns.as_rules",
            rows=subquery("covering/patterns.meeting", table=table.name, having=having),
            table=table,
            kind=kind,
            id=id_column,
            labels=shown,
        )
    laid_out = replace(table, kind="rules", name=rows, types=work.columns(rows))
    stored = StoredRules(table, None)
    as_rules = replace(stored, table=laid_out)
    return Patterns(stored, rows, as_rules, id_column, shown, are_rules, "sequence" in kind)


def _stored_table(work: Workspace, options: MatchesOptions) -> StoredTable:
    """The one that `patterns` names. Else the latest run's shortlist, or its main table."""
    with reading(options.rules, work.connection) as stored:
        latest = stored.latest(PATTERN_TABLES, options.rules)
    tables, prefix = stored.tables, stored.destination.prefix
    if not latest:
        raise InputError(
            f'"{prefix}" has no patterns to match. Run the verb rules, itemsets, related, explain '
            "or sequences into it first."
        )
    if not options.patterns:
        return latest
    if options.patterns not in tables:
        raise InputError(
            f'"{prefix}" has no {options.patterns} table. As `patterns`, give one of: '
            f"{listing(kind for kind in PATTERN_TABLES if kind in tables)}."
        )
    return tables[options.patterns]


def too_many(options: MatchesOptions) -> TooManyPatterns:
    return TooManyPatterns(
        f"There are more than {options.max_patterns:,} matches, so the run stopped at "
        "`max_patterns`. Choose fewer patterns with `having`, or fewer rows of the source with "
        "`where`. A higher `max_patterns` allows more."
    )
