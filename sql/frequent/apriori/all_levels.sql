{% from 'frequent/apriori/macros.sql' import codes %}
-- One row per frequent itemset.
{% for level in levels %}
select [{{ codes(loop.index) }}] as codes, count from {{ level }} where count >= {{ min_count }}
{% if not loop.last %}union all{% endif %}

{% endfor %}
