"""From `Itemsets` to association rules, their measures and the shortlist."""
