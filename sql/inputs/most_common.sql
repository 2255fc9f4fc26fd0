{% from 'inputs/macros.sql' import item_text %}
-- One row per item among the most common of those counted: its label, its count, and the last rank
-- with enough lines to beat that.
select
    {% if baskets.labels %}label{% else %}{{ item_text('item' | name, baskets.item_type) }}{% endif %},
    common.count,
    (select max(rank) from {{ baskets.items }} where line_count > common.count)
from (
    select rank, sum(held)::bigint as count
    from {{ baskets.common_counts or counts }}
    group by rank
    order by count desc, rank asc
    limit {{ most }}
) as common
inner join {{ baskets.labels or baskets.items }} using (rank)
order by common.count desc, rank asc
