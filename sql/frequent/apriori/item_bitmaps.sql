-- One row per item and block of baskets that holds it. `slot` is both in one number.
-- A basket with too few of the candidates' items can hold no candidate, and is left out.
-- Sorting puts like baskets in one word, so that fewer words have a bit set.
with baskets as (
    select row_number() over (order by ranks) - 1 as number, ranks
    from {{ lists }}
    where len(ranks) > {{ levels | length }}
),

lines as (
    select
        unnest(ranks) as item,
        number // {{ 64 * lanes | length }} as block,
        number // 64 % {{ lanes | length }} as lane,
        1::ubigint << (number % 64)::ubigint as bit
    from baskets
)

select
    item,
    block::integer as block,
    item::bigint * {{ blocks }} + block as slot,
{% for lane in lanes %}
    bit_or(if(lane = {{ lane }}, bit, 0)) as bits_{{ lane }},
{% endfor %}
from lines
where item in (select item from {{ levels[0] }} where count >= {{ min_count }})
group by item, block
