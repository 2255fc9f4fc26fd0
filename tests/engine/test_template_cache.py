import jinja2
import pytest

from sqlmine.engine.template_cache import TemplateCache


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "compiled"


@pytest.fixture
def render(folder):
    def as_a_new_process(source, *modules, finalize=str):
        """A constant is finalized as it compiles, so it shows which process did."""
        loader, cache = jinja2.DictLoader({"t.sql": source}), TemplateCache(folder, *modules)
        environment = jinja2.Environment(loader=loader, bytecode_cache=cache, finalize=finalize)
        return environment.get_template("t.sql").render()

    return as_a_new_process


def test_a_template_is_compiled_again_only_if_it_or_the_compiler_changes(
    render, tmp_path, monkeypatch
):
    module = tmp_path / "quoting.py"
    module.write_text("one")
    assert render("{{ 'a' }}", module) == "a"
    assert render("{{ 'a' }}", module, finalize=str.upper) == "a"
    assert render("{{ 'b' }}", module, finalize=str.upper) == "B"
    module.write_text("two")
    assert render("{{ 'b' }}", module) == "b"
    monkeypatch.setattr(jinja2, "__version__", "99")
    assert render("{{ 'b' }}", module, finalize=str.upper) == "B"


def test_a_file_cut_short_is_replaced(render, folder):
    render("{{ 'a' }}")
    (file,) = folder.iterdir()
    whole = file.read_bytes()
    for length in (0, 15, 20, len(whole) - 1):
        file.write_bytes(whole[:length])
        assert render("{{ 'a' }}", finalize=str.upper) == "A"
        assert render("{{ 'a' }}") == "A"


def test_a_cache_that_cannot_be_written_is_done_without(render, folder):
    folder.write_text("in the way")
    assert render("{{ 'a' }}") == "a"
    assert render("{{ 'a' }}", finalize=str.upper) == "A"
