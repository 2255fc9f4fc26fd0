"""Scheduled runs: jobs files and dbt."""

from sqlmine.jobs.runner import JobsFailed, run

__all__ = ["JobsFailed", "run"]
