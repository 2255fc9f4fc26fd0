{# Fields that an export writes once for each order. #}
{% from 'inputs/rows.sql' import any_null %}

{% macro listed(columns) -%}
{% for column in columns %}{{ column | name }}{% if not loop.last %}, {% endif %}{% endfor %}
{%- endmacro %}

{% macro evidence(source, field, order_key, nested_in) %}
-- One row on how a column is filled within the orders. Its columns are the figures of `_Evidence`.
with orders as (
    select
        count(*) as line_count,
        count({{ field }}) as filled,
        min("sqlmine place") filter (where {{ field }} is not null) = min("sqlmine place") as is_on_first,
        max("sqlmine source row") filter (where {{ field }} is not null) as last_source_row,
        min("sqlmine source row") filter (where {{ field }} is not null) as source_row,
        max("sqlmine place") - min("sqlmine place") + 1 = count(*) as is_run,
        min({{ field }}::varchar) as text,
        min({{ field }}) <> max({{ field }}) as has_conflict,
        {% for key in nested_in %}count(distinct {{ key | name }}) <= 1 and {% endfor %}true as is_nested
    from (select *, row_number() over () as "sqlmine place", {{ source.row_number }} as "sqlmine source row" from {{ source.relation }})
    where not {{ any_null(order_key | map('name')) }}
    group by {{ listed(order_key) }}
)

select
    bool_and(is_run and is_nested),
    min(filled) > 0,
    count(*) filter (where line_count > 1),
    count(*) filter (where line_count > 1 and filled = 1 and is_on_first),
    count(*) filter (where not is_on_first),
    count(*) filter (where filled > 1),
    count(*) filter (where has_conflict),
    count(*) filter (where line_count > 1 and filled > 0),
    coalesce(sum(log10(line_count)) filter (where filled = 1 and is_on_first), 0),
    min(text) <> max(text),
    min(source_row) filter (where line_count > 1 and filled = 1),
    min(last_source_row) filter (where has_conflict)
from orders
{% endmacro %}

{% macro conflict(field, source, order_key) %}
-- One row, if an order has two values of a column: those values.
select min({{ field }})::varchar, max({{ field }})::varchar
from {{ source }}
where not {{ any_null(order_key | map('name')) }}
group by {{ listed(order_key) }}
having min({{ field }}) <> max({{ field }})
order by all
limit 1
{% endmacro %}

{% macro filled(fields, values, amounts, lacks_amount, source) %}
-- One row per row of the source, in its order, with each order's fields on all of its lines.
select
    * exclude ("sqlmine place") replace (
{% for field, order_key in fields.items() %}
        case
            when {{ any_null(order_key | map('name')) }} then {{ field | name }}
            else coalesce(
                min({{ values[field] }}) over (partition by {{ listed(order_key) }}),
                {{ field | name }}
            )
        end as {{ field | name }},
{% endfor %}
    ),
    {% for field in amounts %}{{ values[field] }} is null or {% endfor %}false as {{ lacks_amount }}
from (select *, row_number() over () as "sqlmine place" from {{ source }}) as lines
order by "sqlmine place" asc
{% endmacro %}

{% macro keys_filled(keys, is_empty, within, source) %}
-- One row per row of the source, in its order. A row that holds anything takes a key that it lacks
-- from the nearest row above, of those with the same value of `within` if that names a column.
select
    * exclude ("sqlmine place") replace (
{% for key in keys %}
        if({{ is_empty }}, {{ key }}, last_value({{ key }} ignore nulls) over (
            {% if within %}partition by {{ within | name }} {% endif %}order by "sqlmine place" asc
        )) as {{ key }},
{% endfor %}
    )
from (select *, row_number() over () as "sqlmine place" from {{ source }})
order by "sqlmine place" asc
{% endmacro %}

{% macro blank_keys(source, keys, is_empty) %}
-- One row: the first row that has an item and no key, if it is below a key, and such rows outnumber
-- those that repeat a key. Else NULL.
with lines as (
    select
        row({% for key in keys %}{{ key }}, {% endfor %}0) as key,
        {{ any_null(keys) }} as has_no_key,
        {{ is_empty }} as is_empty,
        {{ source.row_number }} as source_row
    from {{ source.relation }}
)

select if(
    count_if(has_no_key) > count_if(not has_no_key) - count(distinct key) filter (where not has_no_key)
        and not arg_min(has_no_key, source_row),
    min(source_row) filter (where has_no_key),
    null
)
from lines
where not is_empty
{% endmacro %}
