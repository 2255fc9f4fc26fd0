"""Streams: results that follow a source whose batches arrive, change and expire.

A run loads what earlier runs stored (state.py) and compares the source with it (intake.py), which
gives the window: the batches that count now. Then it counts (tally.py), publishes the rules, and
saves the new state in the same transaction.

A batch is *known* once a run has read it, *held* while its lines are stored, *seen* if the source
has it now, and *counted* if it is in the window.
"""
