"""A folder of Parquet or CSV files on S3, which can neither rename nor swap several objects.

All are uploaded under hidden names, and the old ones are copied aside. S3 itself then copies each
new one into place, and if that fails for one, the old ones are put back.
"""

import tempfile
import uuid
from collections.abc import Collection
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from sqlmine.catalog.stored import Stored
from sqlmine.engine.failures import writing
from sqlmine.engine.interrupts import uninterrupted
from sqlmine.errors import WarehouseError
from sqlmine.inputs.lakes import s3
from sqlmine.integrations import files


def write(stored: Stored, folder: str, format: str) -> dict[str, int]:
    from pyarrow.fs import LocalFileSystem, copy_files

    tables, client, place = files.file_names(stored, format), s3.client(), s3.key_of(folder)
    aside = f"{place}/.sqlmine-{uuid.uuid4().hex}"
    with ExitStack() as cleanup, s3.explained(f"write to {folder}"):
        found = client.get_file_info([f"{place}/{name}" for name in tables])
        old = [each.base_name for each in found if each.is_file]
        for name in old:
            with client.open_input_file(f"{place}/{name}") as file:
                files.CHECKS[format](stored, tables[name], f"{folder}/{name}", file)
        with writing(tempfile.gettempdir(), "TMPDIR"):
            here = Path(cleanup.enter_context(tempfile.TemporaryDirectory()), "part")
        for name, table in tables.items():
            files.WRITERS[format](stored, table, here)
            cleanup.callback(_delete, client, f"{aside}-{name}.new")
            copy_files(str(here), f"{aside}-{name}.new", LocalFileSystem(), client)
        with uninterrupted():
            _swap(client, place, aside, tables, old)
    return {f"{folder}/{name}": stored.work.count(table.name) for name, table in tables.items()}


def _swap(client: Any, place: str, aside: str, names: Collection[str], old: list[str]) -> None:
    def put_back(name: str) -> None:
        if name in old:
            client.copy_file(f"{aside}-{name}.old", f"{place}/{name}")
        else:
            client.delete_file(f"{place}/{name}")

    with ExitStack() as backups:
        for name in old:
            backups.callback(_delete, client, f"{aside}-{name}.old")
            client.copy_file(f"{place}/{name}", f"{aside}-{name}.old")
        for done, name in enumerate(names):
            try:
                client.copy_file(f"{aside}-{name}.new", f"{place}/{name}")
            except OSError as error:
                with suppress(OSError):  # The copy may have been made, and its answer lost.
                    put_back(name)
                try:
                    for earlier in islice(names, done):
                        put_back(earlier)
                except OSError:
                    backups.pop_all()
                    raise WarehouseError(
                        f"{s3.failure(f'write to s3://{place}', error)}\nSome of its files are "
                        f"now new. Export again. The old ones are kept as s3://{aside}-*.old."
                    ) from None
                raise


def _delete(client: Any, key: str) -> None:
    with suppress(OSError):  # A hidden object that stays does no harm.
        client.delete_file(key)
