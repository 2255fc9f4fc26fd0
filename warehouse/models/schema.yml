sources:
  - name: shop
    schema: main
    tables:
      - name: order_lines
      - name: products

models:
  - name: product_affinity
    description: Which products sell together.
    columns:
      - name: rule_id
        description: The same for one rule in every build.
        data_tests: [unique, not_null]
  - name: category_sets
    description: The categories that often share a basket.
    columns:
      - name: itemset_id
        data_tests: [unique]
  - name: best_offers
    columns:
      - name: product
        data_tests:
          - unique
          - relationships:
              arguments: { to: "source('shop', 'products')", field: product }
  - name: rule_turnover
    columns:
      - name: status
        data_tests:
          - accepted_values:
              arguments: { values: [new, kept, dropped] }
  - name: station_pairs
    description: The shortlist of one store, from a Python model.
    columns:
      - name: rank
        data_tests: [unique]
