"""What an analyst writes with mlxtend: mlxtend_rules.py LINES ENCODER SUPPORT CONFIDENCE OUTPUT."""

import sys

import pandas as pd
from mlxtend.frequent_patterns import association_rules, fpgrowth

source, encoder, support, confidence, output = sys.argv[1:]
lines = pd.read_csv(source)
if encoder == "TransactionEncoder":  # mlxtend's own, which imports scikit-learn.
    from mlxtend.preprocessing import TransactionEncoder

    encoding = TransactionEncoder()
    matrix = encoding.fit_transform(lines.groupby("basket")["item"].agg(list))
    frame = pd.DataFrame(matrix, columns=encoding.columns_)
else:
    frame = lines.groupby(["basket", "item"]).size().unstack(fill_value=0) > 0
itemsets = fpgrowth(frame, float(support), use_colnames=True)
rules = association_rules(itemsets, len(frame), min_threshold=float(confidence))
rules.to_csv(output, index=False)
print(rules.nlargest(20, "lift"))
