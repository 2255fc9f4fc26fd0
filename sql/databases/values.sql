{# In DuckDB: values on their way to another database, and back. #}

{% macro digits(rows, column, is_list) %}
-- One row, of numbers as text: the most digits before and after the point, whether all are finite,
-- and whether all are within BIGINT.
select
    coalesce(max(if(point = 0, strlen(number), point - 1) - starts_with(number, '-')::integer), 0),
    coalesce(max(if(point = 0, 0, strlen(number) - point)), 0),
    count(*) filter (where number in ('NaN', 'Infinity', '-Infinity')) = 0,
    count(*) filter (where strlen(number) > 18 and try_cast(number as bigint) is null) = 0
from (
    select number, strpos(number, '.') as point
    from (select {% if is_list %}unnest{% endif %}({{ column | name }}) as number from {{ rows }})
)
{% endmacro %}

{% macro fitting(rows, column, patterns) %}
-- One row: the first of these types that holds every value of a text column, blanks aside, or NULL.
select case
{% for type, pattern in patterns.items() %}
    when count(*) filter (where not regexp_full_match(text, {{ pattern }}) or try_cast(text as {{ type | safe }}) is null) = 0 then {{ type }}
{% endfor %}
end
from (select distinct {{ column | name }} as text from {{ rows }})
where trim(text, ' ') <> ''
{% endmacro %}

{% macro largest_double() -%}
'1.7976931348623157e308'::double
{%- endmacro %}

{% macro typed(rows, casts, blanks, is_own) %}
-- One row per row, in the types that the values stand for. If sqlmine wrote them, this undoes `sent`.
select * replace (
{% for column, (found, leaf, depth) in casts.items() %}
    {% set cell = column | name %}
    {% if column in blanks %}
    if(trim({{ cell }}, ' ') = '', null, {{ cell }})
    {% elif found == 'VARCHAR' and leaf.startswith(('STRUCT', 'MAP')) and is_own %}
    if(json_valid({{ cell }}), {{ cell }}::json::{{ (leaf ~ '[]' * depth) | safe }}, {{ cell }}::{{ (leaf ~ '[]' * depth) | safe }})
    {% elif found == 'VARCHAR' and depth %}
    from_json({{ cell }}, {{ '[' * depth ~ '"VARCHAR"' ~ ']' * depth }})
    {% elif found == 'VARCHAR' and leaf in ('DOUBLE', 'FLOAT') and is_own %}
    if(abs({{ cell }}::double) = {{ largest_double() }}, {{ cell }}::double * 'inf'::double, {{ cell }}::double)
    {% else %}
    {{ cell }}
    {% endif %}
    ::{{ (leaf ~ '[]' * depth) | safe }} as {{ cell }},
{% endfor %}
)
from {{ rows }}
{% endmacro %}

{% macro round_trips(rows, column, type, through) %}
-- One row: whether every value of the column comes back from this other type unchanged.
select count(*) = 0
from {{ rows }}
where try_cast(try_cast({{ column | name }} as {{ through | safe }}) as {{ type | safe }}) is distinct from {{ column | name }}
{% endmacro %}

{# A value as text. PostgreSQL's cannot hold NUL, which becomes the symbol for one. #}
{% macro text(value, type, store) -%}
{% if store.has_arrays and type != 'UUID' %}replace({{ value }}::varchar, chr(0), chr(9216)){% else %}{{ value }}::varchar{% endif %}
{%- endmacro %}

{# A value for JSON, which has no infinity, and whose readers round very wide numbers. #}
{% macro for_json(value, type, depth, store) -%}
{% if depth %}
{% set each = ('each_%d' % depth) | name %}
list_transform({{ value }}, lambda {{ each }}: {{ for_json(each, type, depth - 1, store) }})
{%- elif type == 'DOUBLE' %}
if(isfinite({{ value }}), to_json({{ value }}), to_json({{ value }}::varchar))
{%- elif type.startswith(('STRUCT', 'MAP', 'BOOLEAN')) or (type.endswith(('INT', 'INTEGER')) and 'HUGE' not in type) %}
{{ value }}
{%- else %}
{{ text(value, type, store) }}
{%- endif %}
{%- endmacro %}

{% macro sent(rows, columns, store) %}
-- One row per row, in types that every driver carries: whole numbers, doubles, bytes and text.
select
{% for column, (type, depth) in columns.items() %}
    {% set cell = column | name %}
    {% if depth > store.has_arrays or (type.startswith(('STRUCT', 'MAP')) and not store.has_arrays) %}
    to_json({{ for_json(cell, type, depth, store) }})::varchar
    {% elif depth %}
    '{' || array_to_string(list_transform({{ cell }}, lambda member: coalesce(
        '"' || replace(replace({% if type == 'BLOB' %}'\x' || hex(member){% else %}{{ text('member' | name, type, store) }}{% endif %}, '\', '\\'), '"', '\"') || '"',
        'NULL'
    )), ',') || '}'
    {% elif type in ('DOUBLE', 'FLOAT') and not store.has_infinity %}
    if(isfinite({{ cell }}), {{ cell }}::double, sign(nullif({{ cell }}, 'nan')) * {{ largest_double() }})
    {% elif type in ('DOUBLE', 'FLOAT') %}
    {{ cell }}::double
    {% elif type in ('BOOLEAN', 'INTEGER') %}
    {{ cell }}::integer
    {% elif type in ('BIGINT', 'BLOB') %}
    {{ cell }}
    {% else %}
    {{ text(cell, type, store) }}
    {% endif %}
    as {{ cell }},
{% endfor %}
from {{ rows }}
{% endmacro %}

{% macro listed(rows, types) %}
-- One row per row of values.
{% for row in rows %}
select {% for column, type in types.items() %}({{ row[column] }})::{{ type | safe }} as {{ column | name }}, {% endfor %}{% if not loop.last %}union all{% endif +%}
{% endfor %}
{% endmacro %}
