{% from 'frequent/macros.sql' import join_segments %}
{# The baskets as the baseline reads them: see `KeyedLines` in baseline/lines.py. #}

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

{# Under a taxonomy, width counts products, and a category takes up as much of it as the basket
   holds products in that category. That number is written in binary, with a key for each digit. #}

{% macro products_held(lines, items, parents) %}
-- One row per basket and category that may be frequent.
with members as (
    select product.rank as product, category.rank as category
    from {{ parents }} as parents
    inner join {{ items }} as product on product.node = parents.rank
    inner join {{ items }} as category on category.node = parents.node and category.segment = product.segment
    where parents.rank <> parents.node and category.is_open
)

select basket, category as rank, count(distinct product) as products
from {{ lines }} as lines
inner join members on members.product = lines.rank
group by basket, category
{% endmacro %}

{% macro most_held(held) %}
select rank, max(products) as products from {{ held }} group by rank
{% endmacro %}

{% macro category_terms(most, items, parents) %}
-- One row per product, and per category and digit.
select rank, rank as key, 1 as weight
from {{ items }}
where node in (select rank from {{ parents }})
union all
select
    rank,
    ((select count(*) from {{ items }}) + row_number() over (order by rank asc, digit asc))::integer,
    (1 << digit)::integer
from (select rank, max(products) as products from {{ most }} group by rank)
inner join range(31) as digits(digit) on 1 << digit <= products
{% endmacro %}

{% macro keyed_with_categories(lines, held, terms) %}
-- One row per line, and per digit that is 1.
select basket, rank as key from {{ lines }}
union all
select basket, key
from {{ held }}
inner join {{ terms }} using (rank)
where products & weight <> 0
{% endmacro %}
