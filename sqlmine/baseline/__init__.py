"""What chance would give a rule among comparable baskets. docs/baseline.md has the method.

chance.py is the entry. It reads the baskets (lines.py), sorts them into strata (strata.py), and
counts each rule's sides in each stratum, in SQL (in_sql.py) or in compiled code (compiled.py).
"""
