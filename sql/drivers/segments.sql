{# The population, as the arrays of `Segment` in drivers/model.py. #}

{% macro items(vocabulary, flag) %}
-- One row per item that may be frequent, with its number in its segment.
select
    rank,
    segment,
    code,
    {% if flag %}flags & {{ flag }} <> 0{% else %}true{% endif %} as is_included,
    (row_number() over (partition by segment order by is_included asc, rank asc) - 1)::uinteger as item
from {{ vocabulary }}
{% endmacro %}

{% macro lines(lines, items, has_amounts) %}
-- One row per basket and such item. Sums are decimal, so that the order of the rows cannot matter.
select
    basket,
    item,
    {% if has_amounts %}coalesce(sum(value::decimal(38, 9)), 0)::double{% else %}false{% endif %} as amount
from {{ lines }}
inner join {{ items }} using (rank)
group by basket, item
{% endmacro %}

{% macro baskets(targets, lines, strata) %}
-- One row per basket, with its place. Two baskets that tie are alike in all that is read of them.
with contents as (
    select basket, count(*) as length, bit_xor(hash(item, amount)) as content
    from {{ lines }}
    group by basket
)

select
    basket, segment, target, total,
    coalesce(length, 0)::uinteger as length,
{% if strata %}
    coalesce(cell - first_cell, 0)::uinteger as own_cell,
    coalesce(customer, 0)::uinteger as own_customer,
{% else %}
    0::uinteger as own_cell,
    0::uinteger as own_customer,
{% endif %}
    row_number() over (
        order by segment asc, target asc, own_cell asc, total asc, content asc nulls first, own_customer asc
    )::integer as place
from {{ targets }}
left join contents using (basket)
{% if strata %}
left join {{ strata.cells }} using (basket)
left join {{ strata.segments }} using (segment)
{% endif %}
{% endmacro %}

{% macro sizes(baskets, items, strata) %}
-- One row per segment that has an item to explain its target with, and whose target varies.
select
    segment, basket_count, line_count, item_count, first_included,
    {% if strata %}by_width{% else %}false{% endif +%}
from (
    select segment, count(*) as basket_count, sum(length)::bigint as line_count
    from {{ baskets }}
    group by segment
    having min(target) < max(target)
)
inner join (
    select segment, count(*) as item_count, count(*) filter (where not is_included) as first_included
    from {{ items }}
    group by segment
) using (segment)
{% if strata %}
inner join {{ strata.segments }} using (segment)
{% endif %}
order by segment asc
{% endmacro %}

{% macro codes(items, segment) %}
select code from {{ items }} where segment = {{ segment }} order by item asc
{% endmacro %}

{% macro basket_arrays(baskets, segment) %}
select target, length, own_cell, own_customer, total
from {{ baskets }}
where segment = {{ segment }}
order by place asc
{% endmacro %}

{% macro line_arrays(baskets, lines, segment, has_amounts) %}
select item{% if has_amounts %}, amount{% endif +%}
from {{ lines }}
inner join {{ baskets }} using (basket)
where segment = {{ segment }}
order by place asc, item asc
{% endmacro %}
