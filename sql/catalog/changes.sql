{% from 'inputs/macros.sql' import item_text %}
{# The steps of catalog/changes.py. `segments` are the leading columns, with their
   types. `segment` is their values as in the ids: a JSON list of texts. #}

{% macro segment(segments) -%}
to_json([{% for column, type in segments.items() %}{{ item_text(column | name, type) }}, {% endfor %}]::varchar[])::varchar
{%- endmacro %}

{% macro rules(table, types, segments) %}
-- One row per rule. What `columns` left out of the table is NULL.
select
    {{ segment(segments) }} as segment,
{% for column in segments %}
    stored.{{ column | name }} as {{ ('segment_%s' % column) | name }},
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

{% macro sizes(run, tables, segments) %}
-- One row per segment, with its N and threshold. Those of a run with no segments are in the log.
{% if 'segments' in tables %}
select {{ segment(segments) }} as segment, basket_count, min_count from {{ tables['segments'] }}
{% elif run and not segments %}
select '[]' as segment, {{ run.basket_count }}::bigint as basket_count, {{ run.min_count }}::bigint as min_count
{% else %}
select '[]' as segment, 0::bigint as basket_count, 0::bigint as min_count limit 0
{% endif %}
{% endmacro %}

{% macro counts(tables, segments) %}
-- One row per set whose count the run wrote, with its items as sorted texts.
{% if 'items' in tables %}
select {{ segment(segments) }} as segment, [item::varchar] as items, count from {{ tables['items'] }}
    {% if 'itemsets' in tables %}
union all
select {{ segment(segments) }}, list_sort(items::varchar[]), count from {{ tables['itemsets'] }} where size > 1
    {% endif %}
{% else %}
select '[]' as segment, []::varchar[] as items, 0::bigint as count limit 0
{% endif %}
{% endmacro %}

{% macro unmatched_sets(rules, others) %}
-- Three rows per rule that only one run has: its antecedent, its consequent, and both together, as sorted texts.
select
    rule_id,
    segment,
    unnest(['antecedent', 'consequent', 'both']) as part,
    unnest([list_sort(antecedent), list_sort(consequent), list_sort(antecedent || consequent)]) as items
from {{ rules }}
anti join {{ others }} using (rule_id)
where antecedent is not null and consequent is not null
{% endmacro %}

{% macro uncounted(sets, counts) %}
-- One row per distinct set that the other run's tables do not count.
select distinct segment, items from {{ sets }} anti join {{ counts }} using (segment, items)
{% endmacro %}

{% macro counted(sets, counts, listing) %}
{# True if the other run would have written the set's count, had that reached its threshold. #}
{% set is_rare %}
{% if listing %}
count is null and (
    len(items) = 1
    or (len(items) between {{ listing.min_size }} and {{ listing.max_size }} and part in {{ listing.parts }})
)
{% else %}
false
{% endif %}
{% endset %}
-- One row per rule. A count that is not known is NULL, but may be known to be under the threshold.
select
    rule_id,
    max(count) filter (part = 'both') as count,
    max(count) filter (part = 'antecedent') as antecedent_count,
    max(count) filter (part = 'consequent') as consequent_count,
    bool_or({{ is_rare }}) as is_rare,
    bool_or(part <> 'both' and {{ is_rare }}) as has_rare_side
from {{ sets }}
left join {{ counts }} using (segment, items)
group by rule_id
{% endmacro %}

{% macro rows(paired, moved, segments, old_run_id) %}
-- One row per rule of either run, as users see it.
select
{% for column, folded in segments.items() %}
    paired.{{ ('segment_%s' % folded) | name }} as {{ column | name }},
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
