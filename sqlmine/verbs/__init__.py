"""The verbs: each is declared once, and becomes a Python function and a command."""

from sqlmine.verbs.itemsets import ITEMSETS
from sqlmine.verbs.rules import RULES
from sqlmine.verbs.verb import Verb

VERBS: dict[str, Verb] = {verb.name: verb for verb in (ITEMSETS, RULES)}
