-- One row per itemset that may be closed.
{% for level in closures %}
select list_sort(codes || free, 'asc') as codes, count from {{ level }}
{% if not loop.last %}union all{% endif %}

{% endfor %}
