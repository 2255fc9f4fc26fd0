"""The `sqlmine` command."""

from sqlmine.cli.app import main

__all__ = ["main"]
