{% from 'profiling/macros.sql' import as_number %}
-- One row: the values, their range, whether all are whole, one that the order lacks, and one that
-- is no flag.
select
    coalesce(sum(count), 0)::bigint,
    min(number),
    max(number),
    coalesce(bool_and(number = floor(number)), true) and {{ scale not in ('TIME', 'TIMESTAMP') }},
    {% if order %}min(value) filter (where number is null){% else %}null{% endif %},
{% if given == 'asymmetric_binary' %}
    min(value::varchar) filter (
        where not list_contains({{ flags }}, lower(value::varchar))
            and coalesce(try_cast(value::varchar as double), -1) not in (0, 1)
    )
{% else %}
    null
{% endif %}
from (select *, {{ as_number('value' | name, scale, order) }} as number from {{ counts }})
