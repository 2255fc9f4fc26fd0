"""The jobs that are timed."""

from dataclasses import dataclass

import duckdb

import sqlmine


@dataclass(frozen=True)
class Workload:
    data: str
    min_count: int | None
    min_confidence: float | None = None  # With one, the job is rules.
    max_consequent: int | None = None
    max_size: int | None = None
    keep: str = "all"

    def __str__(self) -> str:
        if self.keep != "all":
            return f"{self.keep}, {self.data} at {self.min_count}"
        if self.min_confidence is None:
            return (
                f"{'pairs' if self.max_size == 2 else 'itemsets'}, {self.data} at {self.min_count}"
            )
        consequent = "one-item" if self.max_consequent == 1 else "any"
        job = f"rules, {self.data} at {self.min_count}"
        return f"{job}, confidence {self.min_confidence}, {consequent} consequent"

    def run(self, connection: duckdb.DuckDBPyConnection, **options: object) -> str:
        """Run sqlmine for the columns that the peers write, and name the table."""
        options = {
            "db": connection,
            "into": "out",
            "basket": "basket",
            "item": "item",
            "min_count": self.min_count,
            "max_size": self.max_size,
            "keep": self.keep,
            **options,
        }
        if self.min_confidence is None:
            sqlmine.itemsets("lines", **{"columns": ["items", "count"], **options})
            return "out_itemsets"
        options |= {"min_confidence": self.min_confidence, "max_consequent": self.max_consequent}
        columns = ["antecedent", "consequent", "count", "confidence"]
        sqlmine.rules("lines", **{"columns": columns, **options})
        return "out_rules"


ITEMSETS = [
    Workload("retail", 9),
    Workload("retail", 4),
    Workload("T10I4D100K", 5),
    Workload("chess", 1279),
    Workload("mushroom", 407),
    Workload("generated", 100),
]
RULES = [
    Workload("retail", 9, 0.5, max_consequent=1),
    Workload("chess", 1918, 0.95, max_consequent=1),
    Workload("T10I4D100K", 50, 0.5),
]
SQL_ONLY = [Workload("retail", 44), Workload("chess", 1918), Workload("T10I4D100K", 50)]
PAIRS = [Workload("retail", 9, max_size=2), Workload("generated", 100, max_size=2)]
