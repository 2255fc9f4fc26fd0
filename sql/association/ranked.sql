-- One row per itemset, as its most confident rule, placed by leverage.
with directed as (
    select rules.*, side.codes[1] as consequent_code
    from {{ rules }} as rules
    inner join {{ sets }} as side on side.id = rules.consequent and side.size = 1
    qualify row_number() over (partition by itemset order by x asc, consequent_code desc) = 1
)

select
    row_number() over (order by n * f11 - x * y desc, whole.codes asc) as place,
    whole.segment,
    whole.codes,
    antecedent, consequent, antecedent_size, directed.size, directed.count, antecedent_count,
    best_general, is_redundant
from directed
inner join {{ sets }} as whole on whole.id = directed.itemset
