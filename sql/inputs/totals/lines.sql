{# Totals in a file with a row per basket and item. #}
{% from 'inputs/totals/macros.sql' import form_of, is_figure, says_total %}

{% macro candidates(key, item, cells) %}
-- One row per row of order lines that may be a total. One with no item is so if a word says it, if
-- its key is unlike those of the orders, or if it ends an order. One with an item is so only if a
-- word says it, and the item could be a sum.
with lines as (
    select
        source_row,
        cells,
        cells[{{ key }}] as key,
        cells[{{ item }}] as item,
        lag(cells[{{ key }}]) over (order by source_row asc) as key_above,
        last_value(if(item is null, null, key) ignore nulls) over (order by source_row asc) as order_above,
        last_value(if(item is null, null, key) ignore nulls) over (order by source_row desc) as order_below,
        {{ says_total('key' | name) }}{% if item != 1 %} or {{ says_total('cells[1]' | safe) }}{% endif %} as says_total
    from {{ cells }}
    where not is_header and cells[{{ key }}] is not null
),

order_keys as (select distinct key from lines where item is not null),

-- Words below the last order, where every order's key is a code.
footnotes as (
    select source_row
    from lines
    where order_below is null
        and regexp_matches(key, '\pL\PL* \PL*\pL|\d \pL')
        and not exists (select 1 from order_keys where contains(order_keys.key, ' ') or not regexp_matches(order_keys.key, '\d'))
)

select
    source_row,
    row_number() over (order by source_row asc) as place,
    cells,
    item is not null as has_item,
    order_below is null as is_below_orders,
    -- Its key is that of the order beside it and one more word, as in "101 Average".
    key not in (from order_keys) and not has_item and list_has_any(
        [order_above, order_below], [regexp_replace(key, ' \pL+$', ''), regexp_replace(key, '^\pL+ ', '')]
    ) as extends_key,
    (says_total and (has_item or key not in (from order_keys))) or source_row in (from footnotes) as is_named
from lines
where case
    when item is not null then says_total and ({{ is_figure('item' | name) }} or {{ says_total('item' | name) }})
    when key in (from order_keys) then key = key_above
    else says_total or not regexp_matches(key, '\d')
        or {{ form_of('key' | name) }} not in (select {{ form_of('key' | name) }} from order_keys)
end
{% endmacro %}

{% macro verdicts(item, candidates, sums) %}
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
{% endmacro %}
