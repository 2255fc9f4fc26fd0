-- One row per size, with its number of frequent itemsets.
{% for level in levels %}
select {{ loop.index }}, count(*) from {{ level }} where count >= {{ min_count }} having count(*) > 0
{% if not loop.last %}union all{% endif %}

{% endfor %}
