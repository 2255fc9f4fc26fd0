{% set order %}{% for column in order_key %}{{ column | name }}{% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
-- One row on how a column is filled within the orders. Its columns are the fields of `_Evidence`.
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
    from (select *, row_number() over () as "sqlmine place", {{ row_number }} as "sqlmine source row" from {{ source }})
    where {% for column in order_key %}{{ column | name }} is not null and {% endfor %}true
    group by {{ order }}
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
