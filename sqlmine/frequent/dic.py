"""Dynamic itemset counting: go round the chunks, and start a set once its subsets look frequent."""

import itertools

from sqlmine.engine.quoting import Name, Sql
from sqlmine.engine.workspace import Workspace
from sqlmine.frequent import son
from sqlmine.frequent.chunked import local
from sqlmine.frequent.chunked.border import border, refuse_explosion
from sqlmine.frequent.chunked.passes import Passes
from sqlmine.frequent.model import Goal, Itemsets
from sqlmine.inputs.baskets import Baskets
from sqlmine.options.mining import MiningOptions


def mine(work: Workspace, baskets: Baskets, goal: Goal, options: MiningOptions) -> Itemsets:
    return local.run(find, son.chunks_wanted(goal, options), work, baskets, goal, options)


def find(passes: Passes) -> Name | Sql:
    refuse_explosion(passes)
    tallies = passes.step("first_tallies", counted=son.pairs(passes))
    for stop in itertools.count():
        passes.check(tallies)  # A part of a count can prove a set frequent already.
        started = border(passes, passes.query("looks_frequent", tallies=tallies), tallies)
        running = passes.query("running", tallies=tallies, started=started)
        counted = passes.count(running, only=stop % passes.chunks.number)
        if not counted.row_count:
            break
        before, tallies = tallies, passes.step("tally", tallies=tallies, counted=counted)
        passes.work.release(before, started, counted)
    return tallies
