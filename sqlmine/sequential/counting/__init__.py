"""The compiled loops that count, over arrays.

`chunks.py` brings the events out of DuckDB, and `timeline.py` applies the time limits.
Candidates are counted by `support.py` over all chunks, by `counter.py` in one, and by `scan.py`,
which goes on from the places that `ends.py` finds.
Rules are compared with `history.py` by `following.py`, and `pairs.py` searches all pairs of items.
"""
