{# The rules that only one run has, and their counts in the other. #}

{% macro sets(rules, others) %}
-- Three rows per such rule: its antecedent, its consequent, and both together, as sorted texts.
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
select distinct segment, items
from {{ sets }}
{% if counts %}
anti join {{ counts }} using (segment, items)
{% endif %}
{% endmacro %}

{% macro figures(sets, counts, listing) %}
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
{% if counts %}
left join (
    {% for each in counts %}
    select segment, items, count from {{ each }}{% if not loop.last %} union all{% endif %}

    {% endfor %}
) using (segment, items)
{% else %}
cross join (select null::bigint as count)
{% endif %}
group by rule_id
{% endmacro %}
