{% from 'frequent/macros.sql' import as_uuid %}
-- One row per wanted itemset of the sizes asked for.
select
    segment,
    items,
    len(items)::integer as size,
    count,
    count::double / basket_count as support,
{% if not plain %}
    {{ as_uuid('fingerprint' | name) }} as itemset_id,
    label,
    count::double / commonest as all_confidence,
    rarest::double / commonest as support_ratio,
{% endif %}
from {{ itemsets }}
where is_wanted{% if min_size %} and len(items) >= {{ min_size }}{% endif %}
