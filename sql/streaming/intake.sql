{% from 'streaming/macros.sql' import listed %}

{# No row, in the columns that a source's lines have. #}
{% macro no_lines(lines) %}
select basket as key_1, * exclude (basket, basket_key) from {{ lines }} limit 0
{% endmacro %}

{# One row per row of the source, even one that does not count: its batch and its basket's key. #}
{% macro every_row(keys, batch, type, source) %}
select
{% for key in keys %}
    {{ key | name }} as {{ ('key_' ~ loop.index) | name }},
{% endfor %}
{% if source.is_text and keys %}
    -- An export may give the batch on one line of each order.
    try_cast(coalesce({{ batch }}, min({{ batch }}) over (partition by {{ listed(keys) }})) as {{ type | safe }}) as batch
{% else %}
    try_cast({{ batch }} as {{ type | safe }}) as batch
{% endif %}
from {{ source.relation }}
{% endmacro %}

{# The same rows, with some columns in wider types. #}
{% macro widened(types, rows) %}
select * replace (
{% for column, type in types.items() %}
    {{ column | name }}::{{ type | safe }} as {{ column | name }}{% if not loop.last %},{% endif %}

{% endfor %}
)
from {{ rows }}
{% endmacro %}

{# One row per batch taken in before: whether its lines are stored, whether the source has any, and
   whether they are the same. #}
{% macro standing(seen, known) %}
select old.batch::varchar, is_held, seen.batch is not null, (seen.fingerprint = old.fingerprint) is true
from {{ known }} as old
left join {{ seen }} as seen on seen.batch::varchar = old.batch::varchar
order by old.batch asc
{% endmacro %}

{# One row per batch with this flag. #}
{% macro flagged(batches, flag) %}
select * from {{ batches }} where {{ flag | name }}
{% endmacro %}

{# One row per line, with the columns that a source's lines have. #}
{% macro as_read(lines) %}
select basket as key_1, basket as source_row, * exclude (batch, basket, basket_key) from {{ lines }}
{% endmacro %}
