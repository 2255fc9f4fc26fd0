"""One process for all of dbt's commands, since importing dbt costs more than most of them."""

import gc
import os


def serve(pipe):
    """Takes a folder and arguments. Gives each node's status and message, or what stopped dbt."""
    os.environ["DO_NOT_TRACK"] = "1"
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.cli.main import dbtRunner

    gc.freeze()
    gc.set_threshold(50_000)
    for folder, arguments in iter(pipe.recv, None):
        os.chdir(folder)
        ran = dbtRunner().invoke([*arguments, "--quiet", "--no-write-json"])
        results = {r.node.name: (str(r.status), r.message) for r in ran.result or ()}
        DuckDBConnectionManager.close_all_connections()
        gc.collect()  # So that the database is let go.
        pipe.send((results, ran.exception and repr(ran.exception)))
