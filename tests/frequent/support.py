"""Running the driver by itself, so that a test can choose the plan or stand in for the miner."""

from dataclasses import replace

from sqlmine.engine.workspace import Workspace
from sqlmine.frequent.mine import mine, run_miner
from sqlmine.frequent.population import constrain
from sqlmine.inputs.baskets import read_baskets
from sqlmine.options.mining import ItemsetOptions
from tests import shared
from tests.support import COLUMNS, lines, unique


def mined(baskets, method=run_miner, **options):
    """The itemsets of baskets of whole numbers, and what the driver returned."""
    options = ItemsetOptions.parse(COLUMNS | {"db": shared.database()} | options)
    work = Workspace(options)
    with work.connection, work:
        read = read_baskets(work, lines(baskets), options)
        population = constrain(work, read, options, only_items=True)
        result = mine(work, population, options, options.max_patterns, method)
        rows = work.run("engine/tables.select", relation=result.itemsets.relation)
    return unique((tuple(items), count) for items, count in rows), result


def planned(**changes):
    return lambda work, lines, goal, plan: run_miner(work, lines, goal, replace(plan, **changes))
