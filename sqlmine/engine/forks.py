"""Databases that a forked process has inherited open.

DuckDB would hand the child a copy of its parent's instance, which holds no lock on the file.
What the child then writes, the parent overwrites.
"""

import os
import stat
from contextlib import suppress
from pathlib import Path

from sqlmine.errors import WarehouseError

_inherited: dict[int, os.stat_result] = {}  # By descriptor.


def watch() -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: _note(just_forked=True))
        _note(just_forked=False)  # The fork may have come before the import.


def has_inherited() -> bool:
    return bool(_inherited)


def refuse_inherited(path: str) -> None:
    for descriptor, noted in _inherited.items():
        with suppress(OSError):
            now = os.fstat(descriptor), Path(path).expanduser().stat()
            if all(os.path.samestat(noted, each) for each in now):
                raise WarehouseError(
                    f'This process was forked while its parent had "{path}" open, so what it '
                    "wrote there would be lost. Close every result and connection on that file "
                    'before forking, or use multiprocessing.get_context("spawn").'
                )


def _note(*, just_forked: bool) -> None:
    """The files that are open for writing, and that this process did not open."""
    import fcntl

    with suppress(OSError):
        for descriptor in [int(each.name) for each in Path("/dev/fd").iterdir()]:
            with suppress(OSError):
                writes = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_RDWR
                status = os.fstat(descriptor)
                is_file = writes and stat.S_ISREG(status.st_mode)
                if is_file and (just_forked or _is_locked_by_another(descriptor)):
                    _inherited[descriptor] = status


def _is_locked_by_another(descriptor: int) -> bool:
    try:
        os.lockf(descriptor, os.F_TEST, 0)
    except (BlockingIOError, PermissionError):
        return True
    return False
