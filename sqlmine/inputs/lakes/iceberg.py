"""An Iceberg table, read by pyiceberg from its metadata file, without a catalog."""

from collections.abc import Iterator
from typing import Any

from pyarrow.fs import LocalFileSystem
from pyiceberg.catalog.noop import NoopCatalog
from pyiceberg.io.pyarrow import ArrowScan, PyArrowFileIO, _read_all_delete_files
from pyiceberg.serializers import FromInputFile
from pyiceberg.table import StaticTable

from sqlmine.errors import InputError, listing
from sqlmine.inputs.lakes import s3
from sqlmine.inputs.lakes.formats import ICEBERG_VERSION, names_in

_HINT = "version-hint.text"


class Snapshot:
    """The current snapshot of a metadata file, or of the current such file in a table's folder."""

    def __init__(self, place: str) -> None:
        self._io = io = PyArrowFileIO()
        io.fs_by_scheme = _file_system
        file = place if place.endswith(".metadata.json") else _current(f"{place}/metadata", io)
        metadata = FromInputFile.table_metadata(io.new_input(file))
        self._table = StaticTable((place,), metadata, file, io, NoopCatalog("none"))
        self.title = file.rpartition("/")[2]
        self.schema = self._table.schema().as_arrow()

    def batches(self, columns: list[str]) -> Iterator[Any]:
        scan = self._table.scan(selected_fields=tuple(columns))
        reader = ArrowScan(self._table.metadata, self._io, scan.projection(), scan.row_filter)
        # The public readers fetch every file at once, however slowly their rows are taken.
        for task in scan.plan_files():
            deletes = _read_all_delete_files(self._io, [task])
            yield from reader._record_batches_from_scan_tasks_and_deletes([task], deletes)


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
