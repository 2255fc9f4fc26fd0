{% from 'frequent/macros.sql' import join_segments %}
{# The small steps from lines to cells of comparable baskets. #}

{% macro traits(lines, segments, within, customer) %}
-- One row per basket, with what its lines say of it. `within` is its values as one text. If a
-- column has several, `mixed` is its name and two of them.
with baskets as (
    select
        basket,
        {% if segments %}min(segment){% else %}1{% endif %} as segment,
        to_json([{% for column in within.values() %}min(lines.{{ column }})::varchar, {% endfor %}])::varchar as within,
        coalesce(
    {% for title, column in within.items() %}
            {% set low, high = ('min(lines.%s)' % column) | safe, ('max(lines.%s)' % column) | safe %}
            if({{ low }} <> {{ high }}, [{{ title }}, {{ low }}::varchar, {{ high }}::varchar], null),
    {% endfor %}
            null::varchar[]
        ) as mixed,
        {% if customer %}min(lines.{{ customer }}){% else %}null{% endif %} as customer
    from {{ lines }} as lines
    {% if segments %}
    {{ join_segments(segments, 'lines.carried') }}
    {% endif %}
    group by basket
)

{% if customer %}
-- A basket with no customer is a customer of its own.
select
    basket as old_number,
    (row_number() over (order by customer asc, basket asc) - 1)::integer as basket,
    segment, within, mixed, customer::varchar as customer_name,
    (dense_rank() over (order by customer asc, if(customer is null, basket, 0) asc))::integer as customer
from baskets
{% else %}
select * replace (0 as customer) from baskets
{% endif %}
{% endmacro %}

{% macro mixed(traits) %}
select mixed from {{ traits }} where mixed is not null order by mixed asc limit 1
{% endmacro %}

{% macro renumbered(lines, traits) %}
-- One row per line, with its basket's number in the order of the customers.
select traits.basket, lines.rank
from {{ lines }} as lines
inner join {{ traits }} as traits on traits.old_number = lines.basket
{% endmacro %}

{% macro keyed(lines) %}
select basket, rank as key from {{ lines }}
{% endmacro %}

{% macro product_terms(items) %}
-- One row per item: each adds one to the width of a basket that holds it.
select rank, rank as key, 1 as weight from {{ items }}
{% endmacro %}

{% macro described(widths, traits) %}
-- One row per basket.
{% if traits %}
select basket, segment, within, customer, coalesce(width, 0) as width
from {{ traits }}
left join {{ widths }} using (basket)
{% else %}
select basket, 1 as segment, 0 as within, 0 as customer, width from {{ widths }}
{% endif %}
{% endmacro %}

{% macro sizes(baskets) %}
-- One row per cell.
select segment, within, width, count(*) as baskets from {{ baskets }} group by all
{% endmacro %}

{% macro segments(groups) %}
-- One row per segment, with the range of its cells.
select segment, min(first_cell) as first_cell, max(last_cell) as last_cell, bool_or(by_width) as by_width
from {{ groups }}
group by segment
{% endmacro %}

{% macro any_divided(segments) %}
select bool_or(first_cell < last_cell) from {{ segments }}
{% endmacro %}

{% macro cells(baskets, groups) %}
-- One row per basket.
select basket, (first_cell + if(by_width, width, 0))::integer as cell, customer
from {{ baskets }}
inner join {{ groups }} using (segment, within)
{% endmacro %}

{% macro isolated(groups, sizes, few) %}
-- One row: the share of the baskets that are in a cell of only a few.
select sum(if(baskets < {{ few }}, baskets, 0)) / sum(baskets)
from (
    select sum(baskets) as baskets
    from {{ sizes }}
    inner join {{ groups }} using (segment, within)
    group by segment, within, if(by_width, width, 0)
)
{% endmacro %}

{% macro walk_ins(traits) %}
-- One row, if a customer has a tenth of the baskets, and twenty times as many as the usual one.
select any_value(customer_name), count(*) / sum(count(*)) over () as share
from {{ traits }}
group by customer
qualify share >= 0.1 and count(*) >= 20 * median(count(*)) over ()
order by share desc, customer asc
limit 1
{% endmacro %}
