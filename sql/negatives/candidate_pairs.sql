{% from 'frequent/macros.sql' import look_up, per_segment %}
-- One row per two disjoint frequent itemsets that chance would put in enough baskets together.
with sides as (
    select *, {{ per_segment(thresholds) }}::hugeint * basket_count as needed
    from {{ sets }}
    where size < {{ max_size }}
    qualify count::hugeint * max(count) over (partition by segment) >= needed
),

-- The commoner side must reach the square root of what is needed, which few do.
pairs as (
    select
        a.codes[1] < b.codes[1] as is_first,
        if(is_first, a.id, b.id) as antecedent,
        if(is_first, b.id, a.id) as consequent,
        if(is_first, a.size, b.size) as antecedent_size,
        a.size + b.size as size,
        if(is_first, a.count, b.count) as antecedent_count,
        a.count::hugeint * b.count as product,
        a.basket_count,
        a.codes || b.codes as codes
    from sides as a
    inner join sides as b
        on a.segment = b.segment and (a.count > b.count or a.count = b.count and a.id < b.id)
    where
        a.count::hugeint * a.count >= a.needed
        and a.count::hugeint * b.count >= a.needed
        and a.size + b.size between {{ min_size }} and {{ max_size }}
        and not list_has_any(a.codes, b.codes)
)

select pairs.*
from pairs
{% if include %}
cross join {{ dictionary }}
where list_aggregate({{ look_up('flags_of') }}, 'bit_or') & {{ include }} <> 0
{% endif %}
limit {{ most }}
