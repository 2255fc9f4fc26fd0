{% from 'inputs/macros.sql' import item_text %}
{# What a comparison reads of either run's tables. `segments` are the leading columns, with their
   types. `segment` is their values as in the ids: a JSON list of texts. #}

{% macro segment(segments) -%}
to_json([{% for column, type in segments.items() %}{{ item_text(column | name, type) }}, {% endfor %}]::varchar[])::varchar
{%- endmacro %}

{% macro rules(table, types, segments) %}
-- One row per rule. What `columns` left out of the table is NULL.
select
    {{ segment(segments) }} as segment,
{% for column in segments %}
    stored.{{ column | name }} as segment_{{ loop.index }},
{% endfor %}
{% for column, type in {
    'rule_id': 'uuid', 'antecedent': 'varchar[]', 'consequent': 'varchar[]',
    'antecedent_label': 'varchar', 'consequent_label': 'varchar',
    'count': 'bigint', 'f10': 'bigint', 'f01': 'bigint', 'f00': 'bigint',
    'support': 'double', 'confidence': 'double', 'lift': 'double', 'baseline_p_value': 'double',
}.items() %}
    {{ column | name if column in types else none }}::{{ type | safe }} as {{ column | name }},
{% endfor %}
{% if 'rule_id' in types %}
from {{ table }} as stored
{% else %}
limit 0
{% endif %}
{% endmacro %}

{% macro sizes(table, segments) %}
-- One row per segment, with its N and threshold.
select {{ segment(segments) }} as segment, basket_count, min_count from {{ table }}
{% endmacro %}

{% macro one_size(run) %}
-- The same for a run with no segments. Without a run, no row.
select
    '[]' as segment,
    {{ run.basket_count if run else none }}::bigint as basket_count,
    {{ run.min_count if run else none }}::bigint as min_count
where {{ run is not none }}
{% endmacro %}

{% macro counts(items, itemsets, segments) %}
-- One row per set whose count the run wrote, with its items as sorted texts.
select {{ segment(segments) }} as segment, [item::varchar] as items, count from {{ items }}
{% if itemsets %}
union all
select {{ segment(segments) }}, list_sort(items::varchar[]), count from {{ itemsets }} where size > 1
{% endif %}
{% endmacro %}
