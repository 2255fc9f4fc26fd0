-- One row per candidate among order lines: whether it is a total, and whether it may be one.
-- Among many rows, some add up by chance. So a row that no word marks is a total only if all such
-- rows add up, and one of them sums several. A row that holds an item is never more than a doubt.
-- Nor is a subtotal that is no sum, such as an average, or the rows below the orders in its file.
with judged as (
    select
        source_row,
        has_item,
        is_named,
        extends_key,
        is_below_orders,
        count(position) > 0 as has_figures,
        coalesce(max(terms) filter (where not has_item or position = {{ item }} or not regexp_matches(cells[{{ item }}], '\d')), 0) as terms
    from {{ candidates }}
    left join {{ sums }} using (place)
    group by all
),

compared as (
    select
        *,
        bool_and(terms > 0 or not has_figures) over alike and max(terms) over alike > 1 as all_add_up,
        has_figures and extends_key and terms = 0 as is_no_sum
    from judged
    window alike as (partition by has_item, is_named)
)

select
    source_row,
    not has_item and terms > 0 and (is_named or all_add_up) as is_total,
    is_named and (not has_item or all_add_up)
        or (has_figures and (extends_key or is_below_orders) and bool_or(is_no_sum) over ()) as may_be_total
from compared
