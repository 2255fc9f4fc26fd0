"""NAME_changes: a run's rules beside those that they replace."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sqlmine.catalog.destination import Destination
from sqlmine.catalog.marks import Existing
from sqlmine.catalog.runlog import Run
from sqlmine.catalog.schema import declared, leading_columns
from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace

KIND = "changes"
_THRESHOLDS = "segments"  # The kind of table that holds each segment's min_count.


@dataclass(frozen=True)
class _Segment:
    """A column that leads the new rules, the old ones or both, with its type in each."""

    name: str
    types: dict[str, str]

    @property
    def is_retyped(self) -> bool:
        return len(set(self.types.values())) > 1


def compared_kind() -> str:
    return str(declared(KIND)["compares"])


class Comparison:
    """Sets the old rules aside, so it must be made before they are replaced."""

    def __init__(
        self, work: Workspace, destination: Destination, existing: dict[str, Existing]
    ) -> None:
        old_run_id = destination.writer(existing, compared_kind())
        self._work, self._destination, self._old_run_id = work, destination, old_run_id
        rules = destination.table(compared_kind())
        types = work.columns(rules) if old_run_id else {}
        if old_run_id and "rule_id" not in types:
            work.notes.append("The run before kept no rule_id in `columns`, so every rule is new.")
            types = {}
        self._segments = _segments(types)
        self._old = work.table(
            "catalog/compared", rules=rules, types=types, segments=self._segments
        )
        self._old_thresholds: Name | Sql
        if self._segments and destination.writer(existing, _THRESHOLDS) == old_run_id:
            self._old_thresholds = work.table(
                "engine/select", relation=destination.table(_THRESHOLDS)
            )
        else:
            self._old_thresholds = self._threshold(self._segments, run_id=old_run_id)

    def _threshold(
        self, segments: Mapping[str, str], run_id: str | None = None, min_count: int | None = None
    ) -> Sql:
        log = self._destination.beside("sqlmine_runs")
        run_id = None if self._destination.is_temporary else run_id  # Such a run is in no log.
        return subquery(
            "catalog/threshold", segments=segments, log=log, run_id=run_id, min_count=min_count
        )

    def against(
        self, rules: Name | Sql, run: Run, written: Collection[str]
    ) -> tuple[Sql, dict[str, str]]:
        """The query of NAME_changes, and its columns with their comments."""
        types, own = self._work.columns(rules), declared(KIND)["columns"]
        leading = _segments(types)
        found: dict[str, _Segment] = {}
        for side, columns in {"new": leading, "old": self._segments}.items():
            for column, kind in columns.items():
                found.setdefault(column.lower(), _Segment(column, {})).types[side] = kind
        segments = {f"segment_{key}" if key in own else s.name: s for key, s in found.items()}
        thresholds: Name | Sql = self._threshold(leading, min_count=run.min_count)
        if _THRESHOLDS in written:
            thresholds = self._destination.table(_THRESHOLDS)
        query = subquery(
            "catalog/changes",
            new=subquery("catalog/compared", rules=rules, types=types, segments=leading),
            old=self._old,
            segments=segments,
            thresholds={"old": self._old_thresholds, "new": thresholds},
            old_run_id=self._old_run_id,
        )
        return query, dict.fromkeys(segments, "The rule's segment.") | own


def _segments(types: Mapping[str, str]) -> dict[str, str]:
    """The columns before a rule's own, which `columns` may have put in any order."""
    return {column: types[column] for column in leading_columns(compared_kind(), types)}
