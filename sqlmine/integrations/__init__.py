"""Handing results to other tools."""

from sqlmine.integrations.exporting import export

__all__ = ["export"]
