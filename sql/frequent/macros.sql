{# A 128-bit fingerprint as a UUID. DuckDB 1.5 lacks the direct cast, which is far quicker. #}
{% macro as_uuid(fingerprint) -%}
if(try_cast(1::uhugeint as uuid) is null, ({{ fingerprint }})::bit::blob::uuid, ({{ fingerprint }})::uuid)
{%- endmacro %}

{# One of the dictionary's lists, at each of an itemset's codes. #}
{% macro look_up(list) -%}
list_transform(codes, lambda code: {{ list | name }}[code])
{%- endmacro %}

{# One row, with a column of the vocabulary as a list to look up in: COLUMN_of. #}
{% macro by_code(vocabulary, column) -%}
(select list({{ column | name }} order by code asc) as {{ (column + '_of') | name }} from {{ vocabulary }})
{%- endmacro %}

{# Whether no two of an itemset's items share an element of their lists. #}
{% macro all_differ(lists) -%}
len(flatten({{ look_up(lists) }})) = list_unique(flatten({{ look_up(lists) }}))
{%- endmacro %}

{# Joins each row to its segment. The row's values are `prefix`_1 and so on. #}
{% macro join_segments(segments, prefix) -%}
inner join {{ segments.table }} as segments
    on {% for column in segments.columns %}{{ prefix | safe }}_{{ loop.index }} is not distinct from segments.carried_{{ loop.index }}{% if not loop.last %} and {% endif %}{% endfor %}
{%- endmacro %}

{# A list of whole numbers. As text, since a long literal list is slow to parse. #}
{% macro numbers(list) -%}
({{ list.__str__() }}::bigint[])
{%- endmacro %}

{# The row's own value, out of a list with one for each segment. #}
{% macro per_segment(list) -%}
{% if list | length == 1 %}{{ list[0] }}{% else %}{{ numbers(list) }}[segment]{% endif %}
{%- endmacro %}
