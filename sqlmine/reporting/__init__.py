"""Showing results: the HTML report, and a result in a notebook."""

from sqlmine.reporting.page import report

__all__ = ["report"]
