"""The `sqlmine` command."""

import gc
import os


def main() -> None:
    # Nothing here multiplies matrices, and starting those threads would slow numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Nearly every object is part of an imported module, so looking for garbage rarely finds any.
    gc.set_threshold(200_000)
    from sqlmine.cli.app import app

    try:
        app(prog_name="sqlmine", max_content_width=100)
    finally:
        gc.freeze()  # Spares the interpreter a last search as it exits.
