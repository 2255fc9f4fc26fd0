"""The templates in assets/, and the scripts that the page carries inside it."""

from base64 import b64encode
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from sqlmine.reporting import formulas

_ASSETS = Path(__file__).with_name("assets")
_LIBRARIES = {"preact": "preact-*/preact.mjs", "preact/hooks": "preact-*/hooks.mjs"}
_LIBRARIES |= {"htm": "htm-*/htm.mjs", "d3": "d3-*/d3.min.js"}
_environment = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_ASSETS),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, /, **values: Any) -> str:
    """Whatever enters the template is escaped."""
    return _environment.get_template(f"{template}.html").render(values)


def assets() -> dict[str, Any]:
    """The style, the libraries' licences, and an import map: js/views/rules.js is "views/rules"."""
    own, vendor = _ASSETS / "js", _ASSETS / "vendor"
    files = {file.relative_to(own).with_suffix("").as_posix(): file for file in own.rglob("*.js")}
    files |= {library: next(vendor.glob(pattern)) for library, pattern in _LIBRARIES.items()}
    scripts = {module: file.read_bytes() for module, file in files.items()}
    scripts["formulas"] = formulas.script().encode()
    return {
        "style": Markup((_ASSETS / "page.css").read_text("utf-8")),
        "licences": {f.parent.name: f.read_text("utf-8") for f in sorted(vendor.glob("*/LICENSE"))},
        "modules": {
            module: f"data:text/javascript;base64,{b64encode(script).decode()}"
            for module, script in scripts.items()
        },
    }
