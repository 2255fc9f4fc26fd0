"""The options that name items, and the items that their words stand for."""

from enum import IntFlag

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.inputs.table import is_number
from sqlmine.options.mining import MiningOptions


class Named(IntFlag):
    """The options that name items, as the bits of an item's `flags`."""

    include = 1
    antecedent_in = 2
    consequent_in = 4
    exclude = 8


def named_items(options: MiningOptions) -> dict[Named, tuple[str, ...]]:
    given = {flag: getattr(options, str(flag.name), None) for flag in Named}
    return {flag: items for flag, items in given.items() if items}


def required_flags(options: MiningOptions) -> Named:
    """A wanted pattern holds an item that each of these options names."""
    return Named(sum(named_items(options))) & ~Named.exclude


def flagged(
    work: Workspace, nodes: Name | Sql, item_type: str, named: dict[Named, tuple[str, ...]]
) -> Sql:
    """The nodes, with the `flags` of the options that name each."""
    bits = {
        int(flag): find_named(work, nodes, item_type, str(flag.name), items)
        for flag, items in named.items()
    }
    return subquery("frequent/naming.flags", nodes=nodes, named=bits)


def find_named(
    work: Workspace, nodes: Name | Sql, item_type: str, option: str, names: tuple[str, ...]
) -> list[str]:
    """The names, and the texts that they stand for: equal numbers, or every value of "column=*".

    A name that fits nothing is noted. `nodes` has each item's text and label.
    """
    values = {"nodes": nodes, "named": names}
    kind = {"item_type": item_type, "is_number": is_number(item_type)}
    equal = work.run("frequent/naming.matching", **values, **kind)
    found = {name for name, _ in equal}
    for item, near in work.run("frequent/naming.unknown", **values):
        if item not in found:
            hint = f" Did you mean {' or '.join(near)}?" if near else ""
            work.notes.append(f'`{option}` names "{item}", which is not in the data.{hint}')
    return [*names, *(text for name, text in equal if text != name)]
