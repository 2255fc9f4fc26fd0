-- One row per frequent itemset.
{% for level in levels %}
select list_sort(codes, 'asc') as codes, count from {{ level }} where count >= {{ min_count }}
{% if not loop.last %}union all{% endif %}

{% endfor %}
