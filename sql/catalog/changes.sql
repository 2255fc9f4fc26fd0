{# A segment column of either run. As text, if its type has changed. #}
{% macro value_of(segment) -%}
coalesce({% for side in segment.types %}{{ side | name }}.{{ segment.name | name }}{% if segment.is_retyped %}::varchar{% endif %}, {% endfor %}null)
{%- endmacro %}
-- One row per rule of either run.
select
{% for column, segment in segments.items() %}
    {{ value_of(segment) }} as {{ column | name }},
{% endfor %}
{% for column in ['rule_id', 'antecedent_label', 'consequent_label'] | map('name') %}
    coalesce(new.{{ column }}, old.{{ column }}) as {{ column }},
{% endfor %}
    case
        when old.rule_id is null then 'new'
        when new.rule_id is null then 'dropped'
        else 'kept'
    end as status,
{% for measure in ['count', 'support', 'confidence', 'lift'] %}
    old.{{ measure | name }} as {{ ('old_' ~ measure) | name }},
    new.{{ measure | name }} as {{ ('new_' ~ measure) | name }},
{% endfor %}
{% for side, table in thresholds.items() %}
    (
        select max(threshold.min_count)::bigint
        from {{ table }} as threshold
        where true
    {% for segment in segments.values() if side in segment.types %}
            and threshold.{{ segment.name | name }}{% if segment.is_retyped %}::varchar{% endif %} is not distinct from {{ value_of(segment) }}
    {% endfor %}
    ) as {{ (side ~ '_min_count') | name }},
{% endfor %}
    {{ old_run_id }}::uuid as old_run_id
from {{ new }} as new
full join {{ old }} as old on new.rule_id = old.rule_id
