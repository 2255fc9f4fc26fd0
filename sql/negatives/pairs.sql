{% from 'frequent/macros.sql' import all_differ %}

{% macro untied(unions, ties) %}
-- One row per pair that is not kept apart by construction, as two values of one attribute are.
select unions.*
from {{ unions }} as unions
{% if ties %}
cross join {{ ties }}
where {{ all_differ('ties_of') }}
{% endif %}
{% endmacro %}

{% macro rare(unions, counts) %}
-- One row per pair that meets in fewer baskets than chance would have it.
select
    antecedent, consequent, null::integer as itemset, antecedent_size, size,
    coalesce(counts.count, 0) as count, antecedent_count
from {{ unions }}
left join {{ counts }} as counts using (id)
where coalesce(counts.count, 0)::hugeint * basket_count < product
{% endmacro %}
