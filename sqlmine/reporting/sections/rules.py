"""The rule table. Choosing a rule says it in a sentence, with its contingency table."""

from collections.abc import Iterator
from typing import Any

from sqlmine.catalog.display import formatted
from sqlmine.reporting import wording
from sqlmine.reporting.findings import BestRows, Findings, Row, lacking
from sqlmine.reporting.parts import Section, tab, words


def sections(findings: Findings) -> Iterator[Section]:
    rules = findings.rules
    if not rules:
        return
    findings.shown |= {"rules", "top_rules"}
    if not rules.rows:
        notes = rules.table.run.notes if rules.table.run else []
        yield Section("rules", "Rules", "This run found no rules.", remarks=notes)
        return
    lead = "Search for an item, sort by any column, and choose a rule to see the counts behind it."
    tabs = [_tab("All rules", rules)]
    if findings.shortlist:
        lead = f"The shortlist holds distinct rules that stand out from chance. {lead}"
        tabs.insert(0, _tab("Shortlist", findings.shortlist))
    missing = lacking(rules.table, (*wording.SIDES, *wording.CELLS))
    yield Section("rules", "Rules", lead, remarks=[missing], tabs=tabs)


def _tab(title: str, rules: BestRows) -> dict[str, Any]:
    table = rules.table
    measures = [
        c for c, kind in table.types.items() if kind == "DOUBLE" and c not in table.segments
    ]

    def detail(rule: Row) -> dict[str, object]:
        return {
            "id": wording.identity(rules, rule),
            "sides": wording.sides(rule),
            "sentence": wording.sentence(rules, rule),
            "cells": [rule[cell] for cell in wording.CELLS if cell in rule],
            "measures": [formatted(measure, rule[measure]) for measure in measures],
        }

    meanings = [(words(measure), table.comments.get(measure, "")) for measure in measures]
    return tab(title, rules, detail=detail) | {"measures": meanings}
