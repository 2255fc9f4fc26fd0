{% set order %}{% for column in order_key %}{{ column | name }}{% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
-- One row on how a column is filled within the orders. Its columns are the fields of `_Evidence`.
with orders as (
    select
        count(*) as line_count,
        count({{ field }}) as filled,
        min("sqlmine place") as first_row,
        min("sqlmine place") filter (where {{ field }} is not null) as filled_row,
        min("sqlmine source row") filter (where {{ field }} is not null) as source_row,
        max("sqlmine place") - min("sqlmine place") + 1 = count(*) as is_run,
        min({{ field }}::varchar) as text,
        {% for key in nested_in %}count(distinct {{ key | name }}) <= 1 and {% endfor %}true as is_nested
    from (select *, row_number() over () as "sqlmine place", {{ row_number }} as "sqlmine source row" from {{ source }})
    where {% for column in order_key %}{{ column | name }} is not null and {% endfor %}true
    group by {{ order }}
)

select
    max(filled) <= 1,
    bool_and(filled = 0 or filled_row = first_row),
    bool_and(is_run and is_nested),
    min(filled) > 0,
    count(*) filter (where line_count > 1),
    count(*) filter (where line_count > 1 and filled > 0),
    coalesce(sum(log10(line_count)) filter (where filled > 0), 0),
    min(text) <> max(text),
    min(source_row) filter (where line_count > 1)
from orders
