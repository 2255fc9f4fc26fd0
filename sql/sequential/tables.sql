{% from 'frequent/macros.sql' import as_uuid, numbers %}
{% from 'inputs/macros.sql' import item_text %}
{# The result tables. A sequence's `codes` has a list for each element, of its items' codes plus 1. #}

{# One row per sequence that is kept. #}
{% macro sequences(kept, events, dictionary, by, named) -%}
select
    {{ segment_columns(by) }}
{% if named %}
    {{ sequence_id('kept.codes' | safe, events.segment_types) }} as sequence_id,
    {{ label('kept.codes' | safe) }} as label,
{% endif %}
    {{ elements('kept.codes' | safe) }} as elements,
    kept.size,
    kept.count,
    kept.count::double / {% if by %}segments.total{% else %}{{ events.totals | sum }}{% endif %} as support,
    len(kept.codes) > 1 as is_ordered
from {{ kept }} as kept
{% if by %}
inner join {{ events.segments }} as segments using (segment)
{% endif %}
cross join {{ dictionary }}
{%- endmacro %}

{# One row per rule. Only those of the shortlist have a `rank`. #}
{% macro rules(rules, measures, events, dictionary, by, has_lift, is_ranked) -%}
select
    {% if is_ranked %}kept.rank,{% endif +%}
    {{ segment_columns(by) }}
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
{%- endmacro %}

{# One row per segment. #}
{% macro segments(events, by, min_counts) -%}
select
    {{ segment_columns(by) }}
    segments.object_count as basket_count,
    {{ numbers(min_counts) }}[segments.segment + 1] as min_count
from {{ events.segments }} as segments
{%- endmacro %}

{# One row of lists, whose element c belongs to the item with the code c - 1. Only `named` asks
   for what labels and ids need. #}
{% macro dictionary(events, named) -%}
select
    list(item order by code asc) as item_of,
{% if named %}
    list(label order by code asc) as label_of,
    list(unhex(md5(text))::bit::uhugeint order by code asc) as fingerprint_of,
{% endif %}
from {{ events.items }}
{% if named %}
inner join {{ events.names }} using (item)
{% endif %}
where code is not null
{%- endmacro %}

{% macro segment_columns(by) -%}
{% for column in by %}segments.segment_{{ loop.index }} as {{ column | name }}, {% endfor %}
{%- endmacro %}

{# One of the dictionary's lists, at each code of an element. #}
{% macro look_up(element, list) -%}
list_transform({{ element }}, lambda code: {{ list | name }}[code])
{%- endmacro %}

{% macro elements(codes) -%}
list_transform({{ codes }}, lambda element: {{ look_up('element' | name, 'item_of') }})
{%- endmacro %}

{% macro label(codes) -%}
list_aggregate(list_transform(
    {{ codes }},
    lambda element: '{' || list_aggregate({{ look_up('element' | name, 'label_of') }}, 'string_agg', ', ') || '}'
), 'string_agg', ' -> ')
{%- endmacro %}

{# docs/tables.md gives the recipe. #}
{% macro sequence_id(codes, segment_types) -%}
{% set fingerprint %}list_aggregate({{ look_up('element' | name, 'fingerprint_of') }}, 'bit_xor'){% endset %}
md5(
{% for type in segment_types %}
    coalesce(md5({{ item_text(('segment_' ~ loop.index) | name, type) }}), '') || ':' ||
{% endfor %}
    list_aggregate(
        list_transform({{ codes }}, lambda element: {{ as_uuid(fingerprint) }}::varchar), 'string_agg', '>'
    )
)::uuid
{%- endmacro %}
