{# A segment's column in either run. As text, if its type has changed. #}
{% macro value_of(segment, column) -%}
{% set is_retyped = segment in runs.old.segments and segment in runs.new.segments and runs.old.segments[segment] != runs.new.segments[segment] %}
coalesce({% for run in runs if segment in runs[run].segments %}{{ run | name }}.{{ column }}{% if is_retyped %}::varchar{% endif %}, {% endfor %}null)
{%- endmacro %}
{# A rule's figures in one run: as that run wrote them or, if it lacks the rule, as counted. #}
{% macro figures(run) -%}
{% set own, counted, size = run | name, ('%s_counted' % run) | name, ('%s_size' % run) | name %}
{% set n %}nullif({{ size }}.basket_count, 0){% endset %}
{% set confidence %}{{ counted }}.count::double / nullif({{ counted }}.antecedent_count, 0){% endset %}
{
        'count': coalesce({{ own }}.count, {{ counted }}.count),
        'support': coalesce({{ own }}.support, {{ counted }}.count::double / {{ n }}),
        'confidence': coalesce({{ own }}.confidence, {{ confidence }}),
        'lift': coalesce({{ own }}.lift, {{ confidence }} * {{ n }} / nullif({{ counted }}.consequent_count, 0)),
        'x': coalesce({{ own }}.count + {{ own }}.f10, {{ counted }}.antecedent_count),
        'y': coalesce({{ own }}.count + {{ own }}.f01, {{ counted }}.consequent_count),
        'n': coalesce({{ size }}.basket_count, {{ own }}.count + {{ own }}.f10 + {{ own }}.f01 + {{ own }}.f00),
        'min_count': {{ size }}.min_count,
        'baseline_p_value': {{ own }}.baseline_p_value
    }
{%- endmacro %}
-- One row per rule of either run, with its figures in each. x and y count its two sides.
select
{% for segment in segments %}
    {% set column = ('segment_%s' % segment) | name %}
    {{ value_of(segment, column) }} as {{ column }},
{% endfor %}
    rule_id,
    coalesce(new.antecedent_label, old.antecedent_label) as antecedent_label,
    coalesce(new.consequent_label, old.consequent_label) as consequent_label,
    case when old.segment is null then 'new' when new.segment is null then 'dropped' else 'kept' end as status,
    {{ figures('old') }} as earlier,
    {{ figures('new') }} as later,
    old_counted.is_rare as was_rare,
    old_counted.has_rare_side as had_rare_side
from {{ runs.new.rules }} as new
full join {{ runs.old.rules }} as old using (rule_id)
{% for run in ['old', 'new'] %}
left join {{ counted[run] }} as {{ ('%s_counted' % run) | name }} using (rule_id)
left join {{ runs[run].sizes }} as {{ ('%s_size' % run) | name }}
    on {{ ('%s_size' % run) | name }}.segment = coalesce(new.segment, old.segment)
{% endfor %}
