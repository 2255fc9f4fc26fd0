{# From a source's rows to the lines that count. #}
{% from 'inputs/macros.sql' import quantity %}

{% macro judged(rows, roles, contents, keys, carried, skips) %}
-- One row per row of the source. `skip_reason` is 0 if it counts, else the first that applies.
select
{% for key in keys %}
    {{ key }} as key_{{ loop.index }},
{% endfor %}
{% for value in carried %}
    {{ value.sql }} as carried_{{ loop.index }},
{% endfor %}
{% if roles.unit == 'object' %}
    {{ contents.time }} as time,
{% elif contents.depth %}
    {{ rows.row_number }} as source_row,
{% endif %}
    {{ contents.item }} as item,
{% if roles.label %}
    {{ roles.label | name }}::varchar as label,
{% endif %}
{% if roles.unnamed_quantity %}
    {% set amount = roles.unnamed_quantity | name %}
    coalesce(try_cast({{ amount }} as double){% if rows.is_text %}, {{ quantity(amount) }}{% endif %}) <= 0 as may_be_return,
{% endif %}
    case
        when false then 0
{% for reason, condition in skips.items() %}
        when {{ condition }} then {{ loop.index }}  -- {{ reason }}
{% endfor %}
        else 0
    end::tinyint as skip_reason
from {{ rows.relation }}
{% endmacro %}

{% macro counts(judged, roles, skips, has_range) %}
-- One row: the rows, and the range of a whole-number key. Then, among the rows that count, the
-- likely returns and the events with no item. Then the rows skipped, by reason.
select
    count(*),
    {% if has_range %}min(key_1), max(key_1){% else %}null, null{% endif %},
    {% if roles.unnamed_quantity %}count(*) filter (where may_be_return and skip_reason = 0){% else %}0{% endif %},
    {% if roles.unit == 'object' %}count(*) filter (where item is null and skip_reason = 0){% else %}0{% endif %},
{% for reason in skips %}
    count(*) filter (where skip_reason = {{ loop.index }}),
{% endfor %}
from {{ judged }}
{% endmacro %}

{% macro unnested(lines, adds_time) %}
-- One row per entry of each row's list. An empty list gives one row, with no item.
{% set entries %}if(len(item) > 0, item, [null]){% endset %}
select * replace (unnest({{ entries }}) as item{% if adds_time %}, generate_subscripts({{ entries }}, 1) as time{% endif %})
from {{ lines }}
{% endmacro %}

{% macro bad_amount(lines, column) %}
-- One row: an amount that cannot be added up, or NULL.
select min({{ column }})::varchar from {{ lines }} where not abs({{ column }}::double) < 1e28
{% endmacro %}

{% macro of_stream(lines) %}
-- One row per line that a stream keeps, with the columns that a source's lines have.
select basket as key_1, basket as source_row, * exclude (batch, basket, basket_key) from {{ lines }}
{% endmacro %}
