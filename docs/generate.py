"""Rewrite the manual's references, the README's figures and the stub: python -m docs.generate.

A page marks a generated part with <!-- generated: NAME --> and <!-- end -->.
"""

import inspect
import re
from pathlib import Path

import sqlmine
from docs import headline, stub, walkthrough
from docs.markdown import table
from sqlmine.association.tables import measures
from sqlmine.catalog.schema import result_tables
from sqlmine.engine.templates import declarations
from sqlmine.options.declare import Group, Option
from sqlmine.verbs import VERBS

FOLDER = Path(__file__).parent


def _verbs(names: list[str]) -> str:
    others = [name for name in VERBS if name not in names]
    if len(others) > 2:
        return ", ".join(names)
    return f"all but {', '.join(others)}" if others else "all"


def _option_row(option: Option, verbs: list[str]) -> list[str]:
    kind = option.kind
    takes = ", ".join(f"`{word}`" for word in kind.choices) or kind.metavar or "switch"
    meaning, _, default = option.full_help.partition(" Default: ")
    takes += " ..." if kind.repeats else ""
    return [f"`{option.name}`", takes, default.removesuffix("."), meaning, _verbs(verbs)]


def _options() -> str:
    parts = []
    for group in Group:
        verbs_of: dict[Option, list[str]] = {}
        for verb in VERBS.values():
            for option in verb.options.grouped().get(group, ()):
                verbs_of.setdefault(option, []).append(verb.name)
        rows = (_option_row(*each) for each in verbs_of.items())
        listed = table(["Option", "Takes", "Default", "Meaning", "Verbs"], rows)
        parts.append(f"## {group.value}\n\n{listed}")
    links = (f"[{each.value}](#{each.value.lower().replace(' ', '-')})" for each in Group)
    return "\n\n".join([" ·\n".join(links), *parts])


def _verb_functions() -> str:
    rows = []
    for verb in VERBS.values():
        leading = ", ".join(filter(None, [verb.first_argument, "source"]))
        rows.append([f"`sqlmine.{verb.name}({leading}, ...)`", verb.summary])
    return table(["Function", "What it does"], rows)


def _function(name: str) -> str:
    function = getattr(sqlmine, name)
    about, _, arguments = inspect.getdoc(function).partition("\n\nArgs:\n")
    helps = dict(line.strip().split(": ", 1) for line in arguments.splitlines())
    parameters = inspect.signature(function).parameters.values()
    call = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
    rows = ([f"`{each.name}`", helps[each.name]] for each in parameters)
    listed = table(["Argument", "Meaning"], rows)
    return f"### {name}\n\n`sqlmine.{name}{call}`\n\n{about}\n\n{listed}"


def _result_members() -> str:
    methods = {"plot(chart=None)": sqlmine.Result.plot, "close()": sqlmine.Result.close}
    helps = stub.attributes() | {call: " ".join(m.__doc__.split()) for call, m in methods.items()}
    return table(["Attribute", "What it is"], ([f"`{k}`", text] for k, text in helps.items()))


def _result_tables() -> str:
    return table(["Attribute", "Rows"], ([f"`{k}`", text] for k, text in stub.tables().items()))


def _columns(title: str, comment: str, columns: dict[str, str]) -> str:
    rows = ([f"`{column}`", meaning] for column, meaning in columns.items())
    return f"### {title}\n\n{comment}\n\n{table(['Column', 'Meaning'], rows)}"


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
            f"`{log}`", entry["comment"], {k: c["comment"] for k, c in entry["columns"].items()}
        )
        for log, entry in declarations("catalog/log").items()
    )


def _measures(standard: bool) -> str:
    rows = (
        [
            f"`{name}`",
            m["formula"],
            m["range"],
            "yes" if m["null_invariant"] else "",
            m["meaning"],
            m["source"],
        ]
        for name, m in measures().items()
        if m["standard"] == standard
    )
    return table(["Measure", "Formula", "Range", "Null-invariant", "What it tells", "Source"], rows)


PARTS = {
    **headline.PARTS,
    **walkthrough.PARTS,
    "options": _options,
    "verb functions": _verb_functions,
    "other functions": lambda: "\n\n".join(map(_function, ["run", "report", "export"])),
    "result attributes": _result_members,
    "result relations": _result_tables,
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
    stub.PATH.write_text(stub.text(), "utf-8")
