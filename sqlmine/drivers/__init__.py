"""Drivers: the itemsets whose baskets are furthest from the rest in a target."""
