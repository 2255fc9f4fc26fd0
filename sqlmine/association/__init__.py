"""From frequent itemsets to association rules. pipeline.py runs the steps.

itemsets.py      Number the itemsets, so that a rule is a row of ids.
generate.py      Split each itemset into its confident rules.
general.py       Compare each rule with those that have a shorter antecedent.
significance.py  Compare each rule with chance: Fisher's test, and the baseline.
measures.py      Give each rule its contingency table, and the measures of that.
shortlist.py     Choose the few rules that are worth reading first.

lattice.py does the work of generate.py and general.py in compiled code, if the plan allows it.
"""
