{% macro rows(paired, moved, segments, old_run_id) %}
-- One row per rule of either run, as users see it.
select
{% for column in segments %}
    paired.segment_{{ loop.index }} as {{ column | name }},
{% endfor %}
    paired.rule_id, paired.antecedent_label, paired.consequent_label, paired.status,
{% for figure in ['count', 'support', 'confidence', 'lift', 'min_count'] %}
    paired.earlier.{{ figure | name }} as {{ ('old_%s' % figure) | name }},
    paired.later.{{ figure | name }} as {{ ('new_%s' % figure) | name }},
{% endfor %}
    {{ old_run_id }}::uuid as old_run_id,
    case when moved.z > 0 then 'stronger' when moved.z < 0 then 'weaker' end as change,
    moved.z as change_z
from {{ paired }} as paired
{% if moved %}
left join {{ moved }} as moved on moved.rule_id = paired.rule_id
{% else %}
cross join (select null::double as z) as moved
{% endif %}
{% endmacro %}

{% macro totals(table) %}
-- One row: the rules that are stronger, weaker, new, dropped and kept.
select
    count(*) filter (change = 'stronger'),
    count(*) filter (change = 'weaker'),
    count(*) filter (status = 'new'),
    count(*) filter (status = 'dropped'),
    count(*) filter (status = 'kept')
from {{ table }}
{% endmacro %}
