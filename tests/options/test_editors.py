"""What an editor and --help show. mypy checks typed_calls.py."""

import jedi
import pytest
from click.testing import CliRunner

import sqlmine
from docs import stub
from sqlmine.cli.app import app
from sqlmine.verbs import VERBS


def typing(code):
    project = jedi.Project(stub.PATH.parent.parent)
    environment = jedi.InterpreterEnvironment()
    return jedi.Script(f"import sqlmine\n{code}", project=project, environment=environment)


def test_the_stub_is_current():
    assert stub.PATH.read_text("utf-8") == stub.text(), "run: make docs"


def test_an_editor_completes_every_public_name():
    assert {each.name for each in typing("sqlmine.").complete()} >= set(dir(sqlmine))


@pytest.mark.parametrize(
    ("code", "completion", "help"),
    [
        ("sqlmine.rul", "rules", "min_lift: Keep rules with at least this lift."),
        ("sqlmine.rules('t', min_conf", "min_confidence=", ""),
        ("sqlmine.rules('t').top_r", "top_rules", "The shortlist"),
        ("sqlmine.rules('t').conn", "connection", "The DuckDB connection"),
        ("sqlmine.rules('t').run.basket_c", "basket_count", "the number of baskets"),
    ],
)
def test_an_editor_completes_with_help(code, completion, help):
    (found,) = typing(code).complete()
    assert found.name == completion
    assert help in found.docstring()


@pytest.mark.parametrize("verb", VERBS.values(), ids=list(VERBS))
def test_the_commands_help_has_each_option_once_under_its_group(verb):
    listed = []
    for line in CliRunner().invoke(app, [verb.name, "--help"]).output.splitlines():
        if line.endswith(":") and not line.startswith(" "):
            heading = line[:-1]
        elif line.startswith("  --") and heading != "What to print":
            listed.append((line.split()[0][2:].replace("-", "_"), heading))
    assert sorted(dict(listed)) == sorted(verb.options.declared().keys() - {verb.first_argument})
    assert len(listed) == len(dict(listed))
    assert {("where", "What to read"), ("threads", "Method and memory")} <= set(listed)
