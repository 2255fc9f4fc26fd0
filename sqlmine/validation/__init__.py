"""Checking stored rules on other baskets. docs/validate.md has the method.

pipeline.py is the entry. It finds the rules' items in the baskets (sample.py), counts and tests the
rules (verdicts.py), and scores their offers (evaluation.py). holdout.py sets such baskets aside.
"""
