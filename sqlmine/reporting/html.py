"""The templates in assets/. Whatever enters one is escaped."""

from typing import Any

import jinja2
from markupsafe import Markup

_loader = jinja2.PackageLoader("sqlmine.reporting", "assets")
_environment = jinja2.Environment(
    loader=_loader,
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
_environment.globals["asset"] = lambda file: Markup(_loader.get_source(_environment, file)[0])


def render(template: str, /, **values: Any) -> str:
    return _environment.get_template(f"{template}.html").render(values)
