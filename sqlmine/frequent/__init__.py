"""From `Baskets` to `Itemsets`."""
