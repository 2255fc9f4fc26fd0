"""`report`: the sections that a name's tables call for, in one file."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from markupsafe import Markup

from sqlmine.catalog.result import Result
from sqlmine.catalog.stored import Stored, reading
from sqlmine.engine.failures import writing
from sqlmine.errors import InputError
from sqlmine.options import kinds
from sqlmine.options.declare import Option
from sqlmine.options.kinds import Database
from sqlmine.reporting.findings import Findings, began
from sqlmine.reporting.parts import render
from sqlmine.reporting.sections import SECTIONS

_OUTPUT = Option("output", kinds.path("a path such as report.html"))


def report(
    name: str | Result,
    *,
    output: str | os.PathLike[str],
    db: "Database | None" = None,
    wait: int | None = None,
) -> Path:
    """Write the results under `name` as one HTML page that needs no network. Returns its path.

    Args:
        name: The `into` of an earlier run, or a result, which needs no `db`.
        output: The file to write, such as report.html.
        db: The DuckDB database: a path, which is opened read-only, or an open connection.
        wait: The seconds to wait for a file that another process is writing. Default: as for a run.
    """
    file = Path(_OUTPUT.parse(output)).expanduser()
    with writing(file, "`output`"):
        if file.is_dir() or (file.exists() and file.suffix.lower() not in (".html", ".htm")):
            raise InputError(f'"{file}" is in the way. Give `output` a file such as report.html.')
        with reading(name, db, wait) as stored:
            html = _page(stored)
        file.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".sqlmine-", dir=file.parent) as aside:
            part = Path(aside, "report.part")
            part.write_text(html, encoding="utf-8")
            part.replace(file)
    return file


def _page(stored: Stored) -> str:
    from plotly.offline import get_plotlyjs  # type: ignore[import-untyped]

    findings = Findings(stored)
    sections = [section for module in SECTIONS for section in module.sections(findings)]
    has_charts = any(section.charts for section in sections)
    return render(
        "page",
        title=findings.title,
        run=findings.run,
        began=began,
        sections=sections,
        plotly=Markup(get_plotlyjs() if has_charts else ""),
    )
