"""The part that each column of a source plays in a run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from sqlmine.engine.parsing import tokens_of
from sqlmine.errors import InputError
from sqlmine.inputs.table import Source, fold
from sqlmine.options.inputs import ItemOptions

QUANTITY_NAMES = ("quantity", "qty")

Carry = tuple[str, str, bool]  # The option, the column that it names, and whether as numbers.


@dataclass(frozen=True)
class Roles:
    """The columns that play each part, as the source spells them."""

    unit: str = "basket"  # What a key names, and the option that gives it: basket or object.
    keys: list[str] = field(default_factory=list)
    item: str | None = None  # None if the items of a row are in all of its other columns.
    shared: list[str] = field(default_factory=list)  # Those that may describe a whole order.
    amounts: list[str] = field(default_factory=list)  # Those that `value` reads.
    own: list[str] = field(default_factory=list)  # Others that describe only their line.
    label: str | None = None
    quantity: str | None = None
    unnamed_quantity: str | None = None  # One that no option names. It may show returns.
    needs_all: bool = False  # `where` may read any column.

    @property
    def has_lines(self) -> bool:
        """Whether a row is read by its key and its item, so that other columns do not matter."""
        return bool(self.keys and self.item)

    def only_numbered(self) -> set[str | None]:
        """Those of the keys and the item that are read only to number them."""
        others = {*self.shared, *self.amounts, *self.own, self.label, self.quantity}
        own = {*self.keys, None if self.label else self.item}
        return set() if self.needs_all else own - others

    def columns(self, source: Source) -> list[str]:
        """The columns that the run reads."""
        own = [self.item, self.label, self.quantity, self.unnamed_quantity]
        used = {*self.keys, *self.shared, *self.amounts, *self.own, *own}
        return [each for each in source.types if each in used or self.needs_all or not self.item]


def find_roles(
    source: Source,
    options: ItemOptions,
    unit: str,
    keys: Iterable[str],
    carry: Sequence[Carry],
) -> Roles:
    """The columns that the options name. `carry` holds those that are kept beside each line."""

    def named(option: str) -> str | None:
        column = getattr(options, option)
        return str(source.column(column, option)) if column else None

    key_columns, item = [str(source.column(key, unit)) for key in keys], named("item")
    if item in key_columns:
        raise InputError(f'"{item}" is both `{unit}` and `item`. They must be different columns.')
    amounts, own, read = list[str](), list[str](), list[str]()
    for option, text, is_amount in carry:
        group = amounts if is_amount else own if option == "across" else read
        group += columns_of(source, option, text)
    read += columns_named(source, options.where, "`where`")
    if options.order_key:
        read += [str(source.column(options.order_key, "order_key"))]
    likely_quantity = next(filter(None, map(source.find, QUANTITY_NAMES)), None)
    return Roles(
        unit=unit,
        keys=key_columns,
        item=item,
        shared=list(dict.fromkeys(read)),
        amounts=amounts,
        own=own,
        label=named("label"),
        quantity=named("quantity"),
        unnamed_quantity=None if options.quantity else likely_quantity,
        needs_all=reads_any_column(options.where),
    )


def columns_named(source: Source, text: str | None, what: str) -> list[str]:
    """The columns whose names are among the words of some SQL."""
    if not text:
        return []
    from sqlglot.tokenizer_core import TokenType

    words = {fold(t.text) for t in tokens_of(text, what) if t.token_type != TokenType.STRING}
    return [column for column in source.types if fold(column) in words]


def reads_any_column(where: str | None) -> bool:
    """DuckDB's columns(...) and #2 pick columns without naming them."""
    words = {token.text.lower() for token in tokens_of(where, "`where`")} if where else set()
    return not words.isdisjoint(("columns", "#"))


def may_be_computed(option: str, text: str) -> bool:
    """Whether what an option gives may be an expression, such as Quantity*UnitPrice."""
    return option in ("value", "within", "target") and not set(text).isdisjoint("*/+-(|<>=")


def column_and_value(source: Source, text: str) -> tuple[str, str] | None:
    """The two sides of column=value. Either may hold an equals sign."""
    for place, character in enumerate(text):
        if character == "=" and (column := source.find(text[:place])):
            return column, text[place + 1 :].strip()
    return None


def columns_of(source: Source, option: str, text: str) -> list[str]:
    """The source's columns that a carried option reads."""
    if option == "across" and not source.find(text):  # It may name one of the taxonomy's.
        return []
    if option == "target" and not source.find(text) and (pair := column_and_value(source, text)):
        return [pair[0]]
    is_computed = may_be_computed(option, text) and not source.find(text)
    columns = columns_named(source, text, f"`{option}`") if is_computed else []
    return columns or [str(source.column(text, option))]
