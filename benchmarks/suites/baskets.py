"""Itemsets and rules."""

from collections.abc import Iterator

from benchmarks import workloads
from benchmarks.timing import Comparison, compare

_FAST_PEERS = [
    "rusket fpgrowth",
    "PyFIM eclat",
    "PyFIM fpgrowth",
    "rusket eclat",
    "mlxtend fpgrowth",
]


def auto(repeats: int) -> Iterator[Comparison]:
    """`auto` against the fastest peer, for the same columns"""
    for job in workloads.ITEMSETS + workloads.RULES:
        yield compare(job, _FAST_PEERS, repeats, target=2)


def all_tables(repeats: int) -> Iterator[Comparison]:
    """`auto` writing every table and column, against the fastest peer writing four columns"""
    for job in workloads.RULES:
        yield compare(job, _FAST_PEERS, repeats, target=1, columns=None)


def apriori(repeats: int) -> Iterator[Comparison]:
    """Apriori, in SQL alone, against the fastest of mlxtend's two miners and efficient-apriori"""
    for job in workloads.SQL_ONLY:
        peers = ["mlxtend fpgrowth", "mlxtend apriori", "efficient-apriori"]
        yield compare(job, peers, repeats, target=10, algorithm="apriori")


def pairs(repeats: int) -> Iterator[Comparison]:
    """`max_size=2` against a self-join written by hand"""
    for job in workloads.PAIRS:
        yield compare(job, ["self-join"], repeats, target=2)


SUITES = [auto, all_tables, apriori, pairs]
