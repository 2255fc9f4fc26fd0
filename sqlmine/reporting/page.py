"""`report`: a name's tables, and the scripts in assets/js/ that explore them, in one file."""

import gzip
import json
import os
from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlmine.catalog import runlog
from sqlmine.catalog.display import unit
from sqlmine.catalog.result import Result
from sqlmine.catalog.runlog import Run
from sqlmine.catalog.stored import Stored, reading
from sqlmine.engine.failures import writing
from sqlmine.errors import InputError
from sqlmine.options import kinds
from sqlmine.options.declare import Option
from sqlmine.options.kinds import Database
from sqlmine.reporting.html import assets, render
from sqlmine.reporting.packing import Packer
from sqlmine.reporting.rows import first_rows, stored_shortlist

_OUTPUT = Option("output", kinds.path("a path such as report.html"))
_COMPRESSION = 5  # gzip's higher levels take far longer, for little.
_PLAIN_ROWS = 20  # Of the shortlist, for a reader without JavaScript.
_UNSHOWN = ("run_id", "name", "error", "levels")  # Of a run.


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
        db: The database that holds the result, as for a run. It is only read.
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
    destination = stored.destination
    title = "Results" if destination.is_temporary else destination.prefix
    packer = Packer(stored)
    contents = {"title": title, "tables": packer.tables(), **_runs(stored)}
    contents |= {"labels": packer.items.labels, "codes": packer.items.codes}
    lines = [json.dumps(contents, separators=(",", ":"), default=str), *packer.lines]
    packed = gzip.compress("\n".join(lines).encode(), _COMPRESSION, mtime=0)
    shortlist = next((kind for kind in stored.tables if stored_shortlist(stored, kind)), None)
    return render(
        "page",
        title=title,
        data=b64encode(packed).decode(),
        first=shortlist and first_rows(stored, f"top_{shortlist}", _PLAIN_ROWS),
        **assets(),
    )


def _runs(stored: Stored) -> dict[str, Any]:
    """The runs that wrote the tables, the one that NAME_changes looks back to, and the latest."""
    runs = {table.run_id: table.run for table in stored.tables.values() if table.run}
    earlier = None
    if changes := stored.tables.get("changes"):
        earlier = stored.work.value("reporting/rows.earlier_run", changes=changes.name)
        runs |= runlog.read(stored.work, stored.destination, [earlier] if earlier else [])
    last = next(iter(stored.runs), None)
    return {
        "runs": {run_id: _described(run) for run_id, run in runs.items() if run.status == "done"},
        "earlierRun": earlier,
        "unfinished": last and last.status != "done" and {"status": last.status, **_began(last)},
    }


def _described(run: Run) -> dict[str, Any]:
    facts = {fact: value for fact, value in vars(run).items() if fact not in _UNSHOWN}
    return facts | _began(run) | {"unit": unit(run), "options": json.loads(run.options)}


def _began(run: Run) -> dict[str, str]:
    return {"began": f"{run.started_at.day} {run.started_at:%B %Y, %H:%M} UTC"}
