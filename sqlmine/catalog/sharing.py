"""Results of several verbs under one NAME, each with its own side tables.

NAME_segments and NAME_items stay with the result that wrote them. Another result's table takes the
name of a stand-in, such as NAME_sequence_segments, and keeps that name from then on.
"""

from collections.abc import Sequence
from dataclasses import replace

from sqlmine.catalog.destination import Destination
from sqlmine.catalog.marks import Existing
from sqlmine.catalog.schema import result_tables


def with_own_side_tables(
    destination: Destination, existing: dict[str, Existing], kinds: Sequence[str]
) -> Destination:
    """The destination of a result with these `kinds` of table, the main one first."""
    usual = replace(destination, stand_ins={})
    declared = {kind: entry for kind, entry in result_tables().items() if "beside" in entry}
    other_results = {
        usual.writer(existing, main)
        for entry in declared.values()
        if kinds[0] not in entry["beside"]
        for main in entry["beside"]
        if main not in kinds
    } - {None}
    stand_ins = {
        entry["stands_in_for"]: kind
        for kind, entry in declared.items()
        if kinds[0] in entry["beside"]
        if usual.writer(existing, kind)
        or usual.writer(existing, entry["stands_in_for"]) in other_results
    }
    return replace(usual, stand_ins=stand_ins)
