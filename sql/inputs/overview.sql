{% from 'inputs/macros.sql' import item_text %}
-- One row per item among the most common, with its count, and the same figures on all the baskets:
-- those that have an item, and their narrowest, widest and total width.
with held as materialized (select distinct basket, rank from {{ baskets.lines }}),

widths as (
    select count(*) as filled, min(width) as narrowest, max(width) as widest, sum(width) as total
    from (select count(*) as width from held group by basket)
),

common as (
    select rank, count(*) as count from held group by rank order by count desc, rank asc limit {{ most }}
)

select
    {% if baskets.labels %}label{% else %}{{ item_text('item' | name, baskets.item_type) }}{% endif %},
    common.count,
    widths.*
from common
inner join {{ baskets.labels or baskets.items }} using (rank)
cross join widths
order by common.count desc, rank asc
