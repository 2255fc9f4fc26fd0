"""An Iceberg table, read by pyiceberg from its metadata file, without a catalog."""

from collections.abc import Iterator
from typing import Any

from pyarrow.fs import LocalFileSystem
from pyarrow.parquet import ParquetFile
from pyiceberg.catalog.noop import NoopCatalog
from pyiceberg.io import pyarrow as arrow
from pyiceberg.schema import prune_columns
from pyiceberg.serializers import FromInputFile
from pyiceberg.table import StaticTable

from sqlmine.errors import InputError, listing
from sqlmine.inputs.lakes import s3
from sqlmine.inputs.lakes.formats import ICEBERG_VERSION, names_in

_HINT = "version-hint.text"


class Snapshot:
    """The current snapshot of a metadata file, or of the current such file in a table's folder."""

    def __init__(self, place: str) -> None:
        self._io = io = arrow.PyArrowFileIO()
        io.fs_by_scheme = _file_system
        file = place if place.endswith(".metadata.json") else _current(f"{place}/metadata", io)
        metadata = FromInputFile.table_metadata(io.new_input(file))
        self._table = StaticTable((place,), metadata, file, io, NoopCatalog("none"))
        self.title = file.rpartition("/")[2]
        self.schema = self._table.schema().as_arrow()

    def batches(self, columns: list[str]) -> Iterator[Any]:
        scan = self._table.scan(selected_fields=tuple(columns))
        for task in scan.plan_files():
            yield from self._rows_of(task, scan.projection())

    def _rows_of(self, task: Any, wanted: Any) -> Iterator[Any]:
        """One file's rows. pyiceberg's own reader decodes them all, however few are yet taken."""
        metadata, file = self._table.metadata, task.file
        if file.file_format != "PARQUET":
            raise InputError(
                f"{file.file_path} is in {file.file_format.name}. Rewrite it as Parquet."
            )
        deletes = arrow._read_all_delete_files(self._io, [task]).get(file.file_path)
        as_microseconds = {"downcast_ns_timestamp_to_us": metadata.format_version < 3}
        with self._io.new_input(file.file_path).open() as stream:
            parquet = ParquetFile(stream, pre_buffer=False, buffer_size=1 << 22)
            # A column is known by its number, since it may have been renamed or added since.
            written = arrow.pyarrow_to_schema(
                parquet.schema_arrow,
                metadata.name_mapping(),
                format_version=metadata.format_version,
                **as_microseconds,
            )
            present = prune_columns(written, {field.field_id for field in wanted.fields})
            from_partition = arrow._get_column_projection_values(
                file, wanted, metadata.schema(), metadata.specs()[file.spec_id], written.field_ids
            )
            end = 0
            for batch in parquet.iter_batches(columns=[field.name for field in present.fields]):
                start, end = end, end + len(batch)
                rows = arrow._to_requested_schema(
                    wanted,
                    present,
                    batch,
                    projected_missing_fields=from_partition,
                    allow_timestamp_tz_mismatch=True,
                    **as_microseconds,
                )
                kept = deletes and arrow._combine_positional_deletes(deletes, start, end)
                yield rows.take(kept) if deletes else rows


def _file_system(scheme: str, bucket: str | None) -> Any:
    if scheme not in ("file", "s3", "s3a", "s3n"):
        raise InputError(f"The Iceberg table has files at {scheme}://, and only S3 is read.")
    return LocalFileSystem() if scheme == "file" else s3.client()


def _current(folder: str, io: Any) -> str:
    """The metadata file that the version hint names, or else that of the highest version."""
    names = names_in(folder)
    versions = {n: int(found[1]) for n in names if (found := ICEBERG_VERSION.fullmatch(n))}
    if _HINT in names:
        with io.new_input(f"{folder}/{_HINT}").open() as stream:
            hint = stream.read().decode().strip().removesuffix(".metadata.json")
        current = [n for n in versions if n.partition(".")[0] in (hint, f"v{hint}")]
    else:
        # Two first versions are two tables: one was dropped, and another made in its folder.
        first = [n for n in versions if versions[n] == 0]
        highest = max(versions.values())
        current = first if len(first) > 1 else [n for n in versions if versions[n] == highest]
    if len(current) != 1:
        raise InputError(
            f'Only its catalog knows which Iceberg metadata file in "{folder}" is current, given '
            f"{listing(sorted(current)) or f'a stale {_HINT}'}. Give the table's "
            "metadata_location as the source."
        )
    return f"{folder}/{current[0]}"
