"""Every verb through every interface. Each run reads an attached file and fills a new database."""

import json
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow as pa

import sqlmine
from benchmarks import data
from benchmarks.processes import python
from sqlmine.verbs import VERBS
from sqlmine.verbs.verb import Verb

_BASKETS = (5_000, 200_000)
_SOURCE = "shop.lines"
_MEMORY = ":memory:"
# A verb gets those of these that it takes, and otherwise keeps its defaults.
_OPTIONS = {
    "basket": "basket",
    "item": "item",
    "object": "customer",
    "time": "day",
    "batch": "week",
    "rules": "shop.mined",
    "target": "week",
}
_MACROS = Path(__file__).parents[2] / "dbt_sqlmine"


@dataclass(frozen=True)
class _Job:
    """Each interface takes the database to write, and returns its seconds."""

    verb: Verb
    shop: Path

    @property
    def options(self) -> dict[str, str]:
        return {
            key: value for key, value in _OPTIONS.items() if key in self.verb.options.declared()
        }

    def settings(self, db: str) -> dict[str, str]:
        return self.options | {"db": db, "into": "out", "attach": str(self.shop)}

    def warm_python(self, db: str) -> float:
        return _seconds(lambda: self.verb.function()(source=_SOURCE, **self.settings(db)).close())

    def fresh_python(self, db: str) -> float:
        call = f"sqlmine.{self.verb.name}(source={_SOURCE!r}, **{self.settings(db)!r}).close()"
        return python("-c", f"import sqlmine; {call}")[0]

    def command(self, db: str) -> float:
        settings = self.settings(db)
        first = [settings.pop(self.verb.first_argument)] if self.verb.first_argument else []
        flags = [f"--{key}={value}" for key, value in settings.items()]
        return python("-m", "sqlmine", self.verb.name, *first, _SOURCE, *flags)[0]

    def warm_jobs(self, db: str) -> float:
        file = self._jobs_file(db)
        return _seconds(lambda: sqlmine.run(file))

    def fresh_jobs(self, db: str) -> float:
        return python("-m", "sqlmine", "run", self._jobs_file(db))[0]

    def warm_dbt(self, db: str) -> float:
        """The model's own time."""
        from dbt.adapters.duckdb.connections import DuckDBConnectionManager
        from dbt.cli.main import dbtRunner

        ran = dbtRunner().invoke(self._dbt_run(db))
        DuckDBConnectionManager.close_all_connections()
        if not ran.success:
            raise SystemExit(f"dbt failed: {ran}")
        return ran.result[0].execution_time

    def fresh_dbt(self, db: str) -> float:
        return python("-c", "from dbt.cli.main import cli; cli()", *self._dbt_run(db))[0]

    def _jobs_file(self, db: str) -> Path:
        keys = self.settings(db) | {"kind": self.verb.name, "source": _SOURCE}
        file = self.shop.with_name("jobs.toml")
        file.write_text(
            "[jobs.out]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in keys.items())
        )
        return file

    def _dbt_run(self, db: str) -> list[str]:
        """Write a project of one model, and give dbt's arguments."""
        project = self.shop.with_name("project")
        if not project.exists():
            (project / "models").mkdir(parents=True)
            (project / "dbt_packages").mkdir()
            (project / "dbt_packages/sqlmine").symlink_to(_MACROS)
            flags = {"send_anonymous_usage_stats": False}
            settings = {"name": "timed", "profile": "timed", "flags": flags}
            (project / "dbt_project.yml").write_text(json.dumps(settings))
        output = {
            "type": "duckdb",
            "path": db,
            "attach": [{"path": str(self.shop), "read_only": True}],
        }
        profile = {"timed": {"target": "local", "outputs": {"local": output}}}
        (project / "profiles.yml").write_text(json.dumps(profile))
        config = self.options | {"materialized": "sqlmine", "kind": self.verb.name}
        (project / "models/out.sql").write_text(f"{{{{ config({config!r}) }}}}\nfrom {_SOURCE}")
        return ["run", "--quiet", f"--project-dir={project}", f"--profiles-dir={project}"]


def _seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def _create_shop(file: Path, baskets: int) -> int:
    """Shuffled lines with text for items, and the rules to recommend from. Returns the lines."""
    basket, item = data.generated(baskets, items=baskets // 10, seed=2)
    with duckdb.connect(file) as connection:
        connection.register("generated", pa.table({"basket": basket, "item": item}))
        connection.execute(f"""
            create table lines as
            select basket, 'product ' || item as item, basket % {baskets // 4} as customer,
                date '2024-01-01' + (basket::bigint * 350 // {baskets})::integer as day,
                basket::bigint * 50 // {baskets} as week
            from generated order by hash(basket, generated.item)
        """)
        sqlmine.rules("lines", db=connection, basket="basket", item="item", into="mined")
    return len(basket)


def _row(job: _Job) -> dict[str, str]:
    file = job.shop.with_name("results.duckdb")
    runs = {
        "Warm: Python, in memory": (job.warm_python, _MEMORY),
        "Python": (job.warm_python, file),
        "jobs file": (job.warm_jobs, file),
        "dbt model": (job.warm_dbt, file),
        "Fresh: Python, in memory": (job.fresh_python, _MEMORY),
        "command": (job.command, file),
        "`sqlmine run`": (job.fresh_jobs, file),
        "`dbt run`": (job.fresh_dbt, file),
    }
    job.warm_python(_MEMORY)
    cells = {}
    for heading, (run, db) in runs.items():
        cells[heading] = f"{run(str(db)):.2f}"
        file.unlink(missing_ok=True)
    return cells


def interfaces(repeats: int) -> Iterator[dict[str, str]]:
    """Seconds of one run of each verb, with its defaults, into a file unless it says otherwise"""
    for baskets in _BASKETS:
        with tempfile.TemporaryDirectory() as folder:
            shop = Path(folder) / "shop.duckdb"
            lines = _create_shop(shop, baskets)
            for verb in VERBS.values():
                yield {"Job": f"{verb.name}, {lines:,} lines"} | _row(_Job(verb, shop))


def growth(repeats: int) -> Iterator[dict[str, str]]:
    """Seconds of each verb's command at two sizes. Ten times the lines may take 12 times as long"""
    cells: dict[str, dict[str, float]] = {name: {} for name in VERBS}
    for baskets in (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as folder:
            shop = Path(folder) / "shop.duckdb"
            size = f"{_create_shop(shop, baskets) / 1e6:.0f}M lines"
            for name, verb in VERBS.items():
                cells[name][size] = _Job(verb, shop).command(f"{folder}/{name}_out.duckdb")
    for name, seconds in cells.items():
        small, large = seconds.values()
        shown = {size: f"{took:.2f}" for size, took in seconds.items()}
        yield {"Job": name, **shown, "Growth": f"{large / small:.1f}x"}


SUITES = [interfaces, growth]
