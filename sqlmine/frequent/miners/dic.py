"""Dynamic itemset counting: go round the chunks, and start a set once its subsets look frequent."""

import itertools

from sqlmine.engine.quoting import Name, Sql, Table
from sqlmine.engine.templates import subquery
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.miners import son
from sqlmine.frequent.model import Goal, Itemsets
from sqlmine.frequent.partitioned.answer import answer_here
from sqlmine.frequent.partitioned.passes import Passes
from sqlmine.plan import Plan


def mine(work: Workspace, lines: Table, goal: Goal, plan: Plan) -> Itemsets:
    return answer_here(work, lines, goal, plan, find)


def find(passes: Passes) -> Name | Sql:
    work, chunks = passes.work, passes.chunks.number
    passes.refuse_explosion()
    tallies = work.table("frequent/dic.first_tallies", counted=son.pairs(passes), chunks=chunks)
    for stop in itertools.count():
        passes.review(tallies)  # A part of a count can prove a set frequent already.
        values = {"tallies": tallies, "chunks": chunks}
        hopeful = subquery("frequent/dic.looks_frequent", limits=passes.limits, **values)
        started = passes.border(hopeful, known=tallies)
        running = subquery("frequent/dic.running", started=started, **values)
        counted = passes.count(running, only=stop % chunks)
        if not counted.row_count:
            break
        before, tallies = tallies, work.table("frequent/dic.tallies", counted=counted, **values)
        work.release(before, started, counted)
    return tallies
