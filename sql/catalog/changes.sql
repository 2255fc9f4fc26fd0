-- One row per rule of either run.
select
{% for column, segment in segments.items() %}
    coalesce(
    {% for side in segment.types %}
        {{ side | name }}.{{ segment.name | name }}{% if segment.is_retyped %}::varchar{% endif %}{% if not loop.last %},{% endif %}

    {% endfor %}
    ) as {{ column | name }},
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
{% if old_run_id %}
    (select max(min_count) from {{ log }} where run_id = {{ old_run_id }}) as old_min_count,
{% else %}
    null::bigint as old_min_count,
{% endif %}
    {{ min_count }}::bigint as new_min_count,
    {{ old_run_id }}::uuid as old_run_id
from {{ new }} as new
full join {{ old }} as old on new.rule_id = old.rule_id
