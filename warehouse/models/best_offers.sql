-- One row per product: the one other product to offer with it.
select antecedent_label as product, consequent_label as offer, confidence, lift
from {{ ref('product_affinity') }}
where size = 2 and lift > 2
qualify row_number() over (partition by antecedent order by confidence desc, consequent asc) = 1
