{% from 'sequential/macros.sql' import elements, label, look_up, sequence_id %}
-- One row per rule. The shortlist's rules bring their `rank`.
select
    {% if is_ranked %}kept.rank,{% endif %}

{% for column in by %}
    segments.segment_{{ loop.index }} as {{ column | name }},
{% endfor %}
    {{ sequence_id('kept.codes' | safe, events.segment_types) }} as sequence_id,
    {{ elements('kept.codes[:-2]' | safe) }} as antecedent,
    {{ look_up('kept.codes[-1]' | safe, 'item_of') }} as consequent,
    {{ label('kept.codes[:-2]' | safe) }} as antecedent_label,
    {{ label('kept.codes[-1:]' | safe) }} as consequent_label,
    kept.size,
    kept.count,
    kept.count::double / segments.total as support,
    kept.count::double / antecedent_count as confidence,
{% if has_lift %}
    kept.count::double * segments.total / (antecedent_count::double * consequent_count) as lift,
{% else %}
    null::double as lift,
{% endif %}
    occasions,
    followed,
    baseline_count,
    adjusted_lift,
    baseline_p_value,
    median_gap
from {{ rules }} as kept
left join {{ measures }} as measures using (codes)
inner join {{ events.segments }} as segments using (segment)
cross join {{ dictionary }}
