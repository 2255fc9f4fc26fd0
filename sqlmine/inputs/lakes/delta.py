"""A Delta table, read by deltalake."""

from typing import Any

import pyarrow as pa
from deltalake import DeltaTable

from sqlmine.inputs.lakes import s3

# One file at a time, so that the rows come in one order, and few are in memory.
_IN_TURN = {"datafusion.execution.target_partitions": "1"}


class Snapshot:
    """The table's latest version. Later commits do not change it."""

    def __init__(self, place: str) -> None:
        self._table = DeltaTable(place, storage_options=_options() if s3.is_s3(place) else None)
        self.title = f"version {self._table.version()}"
        self.schema = pa.schema(self._table.schema().to_arrow())

    def batches(self, columns: list[str]) -> Any:
        # Its own reader would keep Python's other threads waiting while it fetches.
        return pa.RecordBatchReader.from_stream(self._table.scan(columns, session_config=_IN_TURN))


def _options() -> dict[str, str]:
    """deltalake has an S3 client of its own, which finds the credentials as pyarrow's does."""
    options = {"AWS_REGION": s3.client().region, "max_retries": "3"}
    if endpoint := s3.endpoint():
        options |= {"AWS_ENDPOINT_URL": endpoint, "AWS_ALLOW_HTTP": "true"}
    return options
