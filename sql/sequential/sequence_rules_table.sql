{% from 'sequential/macros.sql' import elements, label, look_up, sequence_id %}
-- One row per kept sequence of two or more elements whose last follows the rest often enough.
select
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
    kept.count::double * segments.total / (antecedent_count::double * consequent_count) as lift
{% else %}
    null::double as lift
{% endif %}
from {{ kept }} as kept
inner join {{ events.segments }} as segments using (segment)
cross join {{ dictionary }}
where antecedent_count > 0
    and kept.count::hugeint * {{ confidence.denominator }} >= antecedent_count::hugeint * {{ confidence.numerator }}
