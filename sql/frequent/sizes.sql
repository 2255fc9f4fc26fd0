-- One row per size, with its number of itemsets.
select len(codes) as size, count(*)
from {{ itemsets }}
{% if wanted %}
where is_wanted
{% endif %}
group by len(codes)
order by len(codes) asc
