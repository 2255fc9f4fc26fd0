"""Mining a lake, through the tests' S3 server on loopback."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb
import pyarrow.parquet as pq

from benchmarks import data
from benchmarks.processes import python
from benchmarks.timing import Comparison, medians

_LINES = "select basket, item, hash(basket, item) % 9999 / 100 as price from lines"


def _command(source: object, db: Path, rows: list[int]) -> float:
    db.unlink(missing_ok=True)
    flags = ["--basket=basket", "--item=item", "--min-count=100", "--into=out", f"--db={db}"]
    seconds, _ = python("-m", "sqlmine", "itemsets", source, *flags)
    with duckdb.connect(db) as connection:
        rows.append(len(connection.table("out_itemsets")))
    return seconds


def lakes(repeats: int) -> Iterator[Comparison]:
    """The command on 10 million lines in a lake, whole process, against a local Parquet file"""
    from deltalake import write_deltalake

    from tests.lakes.server import iceberg_catalog, serving, upload

    with tempfile.TemporaryDirectory() as folder, serving(), data.load("generated") as connection:
        lines, local = connection.sql(_LINES).to_arrow_table(), Path(folder, "lines.parquet")
        pq.write_table(lines, local)
        lake = upload(Path(folder), "lake")
        sources = {"local": local, "Parquet on S3": f"{lake}/lines.parquet"}
        for place, root in {"in a folder": folder, "on S3": lake}.items():
            write_deltalake(f"{root}/delta", lines, storage_options={"AWS_ALLOW_HTTP": "true"})
            table = iceberg_catalog(root).create_table("shop.lines", lines.schema)
            table.append(lines)
            sources |= {f"Delta {place}": f"{root}/delta", f"Iceberg {place}": table.location()}
        rows: list[int] = []
        run = partial(_command, db=Path(folder, "out.duckdb"), rows=rows)
        seconds = medians({job: partial(run, each) for job, each in sources.items()}, repeats)
    if len(set(rows)) > 1:
        raise SystemExit(f"The sources gave different numbers of itemsets: {rows}")
    here = seconds.pop("local")
    for job, took in seconds.items():
        yield Comparison(job, rows[0], "the local file", here, took, 0.5)


SUITES = [lakes]
