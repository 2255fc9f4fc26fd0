"""Options of the verbs that write or use rules."""

from fractions import Fraction

from sqlmine.errors import InputError
from sqlmine.options import kinds
from sqlmine.options.declare import Group
from sqlmine.options.holdout import RANDOM, HoldoutOptions
from sqlmine.options.mining import MiningOptions, PositiveOptions


class AnyRuleOptions(MiningOptions):
    min_confidence: Fraction = Group.RULES.option(
        kinds.share(zero=True),
        "Keep rules that hold in at least this fraction of their antecedent's baskets.",
        default=Fraction(1, 10),
    )
    min_lift: Fraction | None = Group.RULES.option(
        kinds.RATIO, "Keep rules with at least this lift."
    )
    max_consequent: int | None = Group.RULES.option(
        kinds.whole(), "The most items in a consequent."
    )
    antecedent_in: tuple[str, ...] | None = Group.RULES.option(
        kinds.ITEMS, "The only items allowed in an antecedent."
    )
    consequent_in: tuple[str, ...] | None = Group.RULES.option(
        kinds.ITEMS, "The only items allowed in a consequent."
    )
    keep: str = Group.RULES.option(
        kinds.choice("all", "productive", "nonredundant"),
        "Which rules to keep. productive: those "
        "more confident than every more general rule. nonredundant: those with no more general "
        "rule of the same count.",
        default="all",
    )
    significance: Fraction | None = Group.RULES.option(
        kinds.share(zero=False),
        "Keep only rules that are significant at this level, such as 0.05, by both p_value and "
        "baseline_p_value. The level is corrected for the number of possible rules. Adds the "
        "column p_value.",
    )
    within: tuple[str, ...] | None = Group.RULES.option(
        kinds.COLUMNS,
        "Hold these columns or expressions fixed in the baseline, such as store or "
        "month(ordered_at). A rule that they alone explain then gets an adjusted_lift near 1.",
    )
    cross_support: Fraction = Group.RULES.option(
        kinds.share(zero=True),
        "Flag a rule as is_cross_support if its rarest item's count is under this fraction of its "
        "commonest's.",
        default=Fraction(1, 10),
    )
    measures: tuple[str, ...] | None = Group.RULES.option(
        kinds.several(kinds.text("NAME", "a measure's name")),
        "Further measures to add to the standard columns, such as p_value.",
    )

    def check(self) -> None:
        super().check()
        if self.max_size == 1:
            raise InputError("A rule holds at least two items. Raise `max_size` to 2 or more.")
        if self.include and self.antecedent_in and self.consequent_in:
            allowed = {*self.antecedent_in, *self.consequent_in}
            has_star = any(name.endswith("=*") for name in (*allowed, *self.include))
            if allowed.isdisjoint(self.include) and not has_star:
                raise InputError(
                    "No item of `include` is in `antecedent_in` or `consequent_in`, so no rule "
                    "could hold one. Add it to a side."
                )

    @property
    def has_baseline(self) -> bool:
        return not self.columns or bool(self.significance)

    def carried(self) -> list[tuple[str, str, bool]]:
        return super().carried() + [("within", column, False) for column in self.within or ()]

    @property
    def rule_size(self) -> int:
        """The fewest items in a rule."""
        return max(2, self.min_size or 2)

    @property
    def filters_rules(self) -> bool:
        """Whether a confident rule may yet be left out."""
        filters = (self.min_lift, self.antecedent_in, self.significance, self.having)
        return any(filters) or self.keep != "all"


class RuleOptions(HoldoutOptions, AnyRuleOptions, PositiveOptions):
    rank_by: str = Group.RULES.option(
        kinds.choice("evidence", "value"),
        "How to order the shortlist. evidence: by how clearly a rule beats chance. value: by how "
        "much more `value` its items bring in together than chance would.",
        default="evidence",
    )
    changes: bool | None = Group.WRITE.option(
        kinds.SWITCH,
        "Also write NAME_changes, which compares the rules with those of the run before. Once that "
        "table exists, every run keeps it current. Default: on for streams, jobs and dbt models.",
    )

    def check(self) -> None:
        super().check()
        if self.rank_by == "value" and not self.value:
            raise InputError("`rank_by` value needs `value`, the column of revenue or margin.")

    def carried(self) -> list[tuple[str, str, bool]]:
        time = self.holdout_by != RANDOM and self.holdout_by
        return super().carried() + ([("holdout_by", time, False)] if time else [])


class NegativeOptions(AnyRuleOptions):
    counts_absence = True

    max_absent: int = Group.THRESHOLDS.option(
        kinds.whole(), "The most absent items in one itemset.", default=1
    )

    def check(self) -> None:
        super().check()
        names = ("antecedent_in", "consequent_in", "min_lift", "max_consequent", "keep")
        given = [f"`{name}`" for name in names if getattr(self, name) not in (None, "all")]
        if given and self.top_wanted:
            raise InputError(
                f"{' and '.join(given)} would filter negative rules, which are written only with "
                "`min_support` or `min_count`. To filter the pairs, use `include` or `having`."
            )
