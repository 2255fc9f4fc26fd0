"""The code can be followed by reading it: imports go one way, and grep finds a template's uses."""

import ast
import re
import tomllib
from functools import cache
from pathlib import Path

import networkx as nx

ROOT = Path(__file__).parent.parent
SQL = ROOT / "sql"
MACRO = re.compile(r"\{%-? *macro (\w+)")


@cache
def modules():
    """The nodes of each module's syntax tree, by the module's name."""
    return {
        ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): list(
            ast.walk(ast.parse(file.read_text("utf-8")))
        )
        for file in ROOT.glob("sqlmine/**/*.py")
    }


@cache
def templates():
    """The text of each file in sql/, by the name that Python gives it, such as engine/tables."""
    return {
        file.relative_to(SQL).with_suffix("").as_posix(): file.read_text("utf-8")
        for file in SQL.rglob("*.sql")
    }


def declarations():
    return {file.relative_to(SQL).with_suffix("").as_posix(): file for file in SQL.rglob("*.toml")}


def defined():
    """Each "folder/file", and each "folder/file.macro"."""
    macros = (f"{file}.{m}" for file, text in templates().items() for m in MACRO.findall(text))
    return {*templates(), *macros}


def named_in_python():
    """The strings that start with a folder of sql/. An f-string gives its constant start."""
    folders = "|".join(each.name for each in SQL.iterdir() if each.is_dir())
    return {
        node.value
        for nodes in modules().values()
        for node in nodes
        if isinstance(node, ast.Constant) and re.fullmatch(rf"({folders})/[\w/.]*", str(node.value))
    }


def named_in_templates():
    for file, text in templates().items():
        code = "".join(re.findall(r"\{\{.*?\}\}|\{%.*?%\}", text, re.S))

        def is_used(word, code=code):
            return len(re.findall(rf"\b{word}\b", code)) > 1  # Once is its import or definition.

        yield from re.findall(r"""['"]([\w/]+)\.sql['"]""", code)
        yield from (f"{file}.{macro}" for macro in MACRO.findall(code) if is_used(macro))
        for other, names in re.findall(r"""from ['"]([\w/]+)\.sql['"] import ([^%]*)""", code):
            imports = re.findall(r"(\w+)(?: as (\w+))?", names.removesuffix("with context "))
            yield from (f"{other}.{macro}" for macro, alias in imports if is_used(alias or macro))
        for other, alias in re.findall(r"""import ['"]([\w/]+)\.sql['"] as (\w+)""", code):
            yield from (f"{other}.{macro}" for macro in re.findall(rf"\b{alias}\.(\w+)", code))


def test_every_template_and_macro_has_a_caller():
    named = {*named_in_python(), *named_in_templates()}
    files = {name.partition(".")[0] for name in named}
    assert sorted(defined() - named - files) == []


def test_every_template_that_is_named_exists():
    named = {*named_in_python(), *named_in_templates()}
    assert sorted(named - defined() - declarations().keys()) == []


def test_no_modules_import_each_other_in_a_cycle():
    """Imports inside functions count, and so do those for type checking."""
    graph = nx.DiGraph()
    for module, nodes in modules().items():
        for node in nodes:
            if isinstance(node, ast.Import):
                graph.add_edges_from((module, each.name) for each in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{module} has a relative import"
                for each in node.names:
                    inner = f"{node.module}.{each.name}"
                    graph.add_edge(module, inner if inner in modules() else node.module)
    assert [sorted(ring) for ring in nx.strongly_connected_components(graph) if len(ring) > 1] == []


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {
        ".".join(p.parent.relative_to(ROOT).parts) for p in ROOT.glob("sqlmine/**/__init__.py")
    }
    assert set(listed) == found | {"sqlmine.sql"}


def test_notes_are_only_ever_added_at_the_end():
    edit = re.compile(r"notes\.(?!append|extend)\w+\(|notes\[.*\] *=[^=]|del .*notes")
    files = ROOT.glob("sqlmine/**/*.py")
    assert [file.name for file in files if edit.search(file.read_text("utf-8"))] == []
