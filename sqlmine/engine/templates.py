"""The files in sql/."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from sqlmine.engine import quoting
from sqlmine.engine.quoting import Sql, name, quote
from sqlmine.engine.template_cache import TemplateCache


def _folder() -> Path:
    # Beside the package in a checkout; inside it once installed.
    package = Path(__file__).parent.parent
    return package / "sql" if (package / "sql").is_dir() else package.parent / "sql"


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_folder()),
        undefined=jinja2.StrictUndefined,
        finalize=quote,
        autoescape=True,  # Only so that macros return Sql: `quote` leaves nothing to escape.
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        # Jinja quotes a template's constants as it compiles it.
        bytecode_cache=TemplateCache(_folder() / "compiled-code", __file__, quoting.__file__),
    )
    environment.filters["name"] = name
    return environment


def compile_all() -> None:
    for template in _environment().list_templates(["sql"]):
        _environment().get_template(template)


def render(template: str, /, **values: Any) -> Sql:
    """The SQL of sql/`template`.sql or, for "folder/file.name", of that file's macro `name`."""
    file, _, macro = template.partition(".")
    loaded = _environment().get_template(f"{file}.sql")
    return Sql(getattr(loaded.module, macro)(**values) if macro else loaded.render(values))


def subquery(template: str, /, **values: Any) -> Sql:
    """A template's query, to stand where a table would."""
    return Sql(f"(\n{render(template, **values)!s}\n)")


@cache
def declarations(file: str) -> dict[str, Any]:
    """The content of sql/`file`.toml."""
    return tomllib.loads((_folder() / f"{file}.toml").read_text(encoding="utf-8"))


def folders_with(file: str) -> list[str]:
    return sorted(path.parent.name for path in _folder().glob(f"*/{file}"))
