{% from 'frequent/macros.sql' import as_uuid %}
-- One row per itemset, with totals over the baskets that hold it.
select
    {{ as_uuid('fingerprint' | name) }} as itemset_id,
{% for column in gathered %}
    coalesce({{ column | name }}, 0){% if column != 'customer_count' %}::double{% endif %} as {{ column | name }},
{% endfor %}
from {{ sets }}
{% for column, rows in gathered.items() %}
left join (
    select id, {% if column == 'customer_count' %}count(*){% else %}sum(amount){% endif %} as {{ column | name }}
    from {{ rows }}
    group by id
) using (id)
{% endfor %}
