"""Options of the `matches` verb."""

from typing import Any

from sqlmine.options import kinds
from sqlmine.options.declare import Group
from sqlmine.options.mining import LimitOptions
from sqlmine.options.offers import StoredOptions
from sqlmine.options.sequences import EventOptions

# The kinds of table that can be matched. Of those that one run wrote, the first is the default.
PATTERN_TABLES = (
    "top_rules",
    "rules",
    "itemsets",
    "related",
    "top_drivers",
    "drivers",
    "top_sequence_rules",
    "sequence_rules",
    "sequences",
)


class MatchesOptions(LimitOptions, EventOptions, StoredOptions):
    rules: Any = Group.RULES.option(
        StoredOptions.declared()["rules"].kind,
        "The stored patterns to match: the `into` of the run that wrote them or, in Python, its "
        "result.",
    )
    patterns: str | None = Group.RULES.option(
        kinds.choice(*PATTERN_TABLES),
        "Which of the stored tables to match. Default: the latest run's shortlist or, if it wrote "
        "none, its main table.",
    )
    having: str | None = Group.RULES.option(
        kinds.CONDITION,
        "Match only the stored patterns that meet this SQL condition, such as rank <= 10.",
    )
    consequent: str = Group.RULES.option(
        kinds.choice("present", "absent", "either"),
        "Which baskets with a rule's antecedent to list. present: those that hold the consequent "
        "too. absent: those that lack it, to whom it can be offered. either: both, told apart by "
        "has_consequent.",
        default="present",
    )
    shape: str | None = Group.READ.option(
        kinds.choice("lines", "lists", "onehot", "attributes", "strings", "spmf", "cspade"),
        "How the source is laid out, as for the verb that found the patterns. Default: as the "
        "mined source was.",
    )
    target: str | None = Group.READ.option(
        kinds.COLUMN,
        "Leave out the baskets that have no value of this, as explain does. Default: for the "
        "source that was explained, its target.",
    )
