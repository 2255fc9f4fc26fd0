"""Rewrite the manual's references and the README's figures: python -m docs.generate.

A page marks a generated part with <!-- generated: NAME --> and <!-- end -->.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from docs import headline
from sqlmine.association.tables import measures
from sqlmine.catalog.schema import result_tables
from sqlmine.engine.templates import declarations
from sqlmine.verbs import VERBS

FOLDER = Path(__file__).parent


def _table(header: list[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(c.replace('|', '&#124;') for c in line)} |" for line in lines)


def _options() -> str:
    verbs_of = {}
    for verb in VERBS.values():
        for option in verb.options.declared().values():
            verbs_of.setdefault((option.name, option.help, option.shown_default), []).append(
                verb.name
            )
    rows = [
        [
            f"`{name}`",
            "all" if len(verbs) == len(VERBS) else ", ".join(verbs),
            meaning + ("" if default is None else f" Default: {default}."),
        ]
        for (name, meaning, default), verbs in sorted(verbs_of.items(), key=lambda e: e[0][0])
    ]
    return _table(["Option", "Verbs", "Meaning"], rows)


def _columns(title: str, comment: str, columns: dict[str, str]) -> str:
    rows = ([f"`{column}`", meaning] for column, meaning in columns.items())
    return f"### {title}\n\n{comment}\n\n{_table(['Column', 'Meaning'], rows)}"


def _results() -> str:
    parts = []
    for kind, entry in result_tables().items():
        if "stands_in_for" in entry:
            continue
        columns = {}
        for column, meaning in entry["columns"].items():
            columns[column] = meaning
            if column == "f00":
                columns["support` ... `jaccard"] = "The [measures](measures.md)."
        view = " (a view)" if "view_of" in entry else ""
        parts.append(_columns(f"`NAME_{kind}`{view}", entry["comment"], columns))
    return "\n\n".join(parts)


def _log() -> str:
    return "\n\n".join(
        _columns(
            f"`{table}`", entry["comment"], {k: c["comment"] for k, c in entry["columns"].items()}
        )
        for table, entry in declarations("catalog/log").items()
    )


def _measures(standard: bool) -> str:
    rows = (
        [f"`{name}`", m["formula"], m["range"], "yes" if m["null_invariant"] else "", m["meaning"]]
        for name, m in measures().items()
        if m["standard"] == standard
    )
    return _table(["Measure", "Formula", "Range", "Null-invariant", "What it tells"], rows)


PARTS = {
    "headline": headline.sentence,
    "options": _options,
    "result tables": _results,
    "log tables": _log,
    "standard measures": lambda: _measures(standard=True),
    "further measures": lambda: _measures(standard=False),
}


def regenerated(page: str) -> str:
    return re.sub(
        r"(<!-- generated: ([^>]*) -->\n).*?(<!-- end -->)",
        lambda part: f"{part[1]}{PARTS[part[2]]()}\n{part[3]}",
        page,
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    for path in [FOLDER.parent / "README.md", *FOLDER.glob("*.md")]:
        path.write_text(regenerated(path.read_text("utf-8")), "utf-8")
    (FOLDER / "speed.svg").write_text(headline.chart(), "utf-8")
