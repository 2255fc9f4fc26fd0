import os

import jinja2
import pytest

from sqlmine.engine.template_cache import template_cache


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "sqlmine"


def render(source, *modules, finalize=str):
    """As a new process would. A constant is finalized as it compiles, so it shows who did."""
    loader, cache = jinja2.DictLoader({"t.sql": source}), template_cache(*modules)
    environment = jinja2.Environment(loader=loader, bytecode_cache=cache, finalize=finalize)
    return environment.get_template("t.sql").render()


def test_a_template_is_compiled_again_only_if_it_or_the_compiler_changes(tmp_path, monkeypatch):
    module = tmp_path / "quoting.py"
    module.write_text("one")
    assert render("{{ 'a' }}", module) == "a"
    assert render("{{ 'a' }}", module, finalize=str.upper) == "a"
    assert render("{{ 'b' }}", module, finalize=str.upper) == "B"
    module.write_text("two")
    assert render("{{ 'b' }}", module) == "b"
    monkeypatch.setattr(jinja2, "__version__", "99")
    assert render("{{ 'b' }}", module, finalize=str.upper) == "B"


def test_a_file_cut_short_is_replaced(folder):
    render("{{ 'a' }}")
    (file,) = folder.iterdir()
    whole = file.read_bytes()
    for length in (0, 15, 20, len(whole) - 1):
        file.write_bytes(whole[:length])
        assert render("{{ 'a' }}", finalize=str.upper) == "A"
        assert render("{{ 'a' }}") == "A"


def test_a_cache_that_cannot_be_written_is_done_without(folder):
    cache = template_cache()
    folder.rmdir()
    folder.write_text("in the way")
    loader = jinja2.DictLoader({"t.sql": "a"})
    assert jinja2.Environment(loader=loader, bytecode_cache=cache).get_template("t.sql").render()
    assert render("{{ 'a' }}") == "a"


def test_a_folder_that_others_can_write_is_not_read(folder, monkeypatch):
    render("{{ 'a' }}")
    folder.chmod(0o777)
    assert render("{{ 'a' }}", finalize=str.upper) == "A"
    folder.chmod(0o700)
    monkeypatch.setattr(os, "geteuid", lambda: folder.stat().st_uid + 1)
    assert render("{{ 'a' }}", finalize=str.upper) == "A"
