-- One row per item of a part, and name that its lines give it.
{% if label %}
select item, {{ label }}::varchar as label, count(*) as line_count
from {{ baskets.carried }}
inner join (select rank, item from {{ baskets.items }}) using (rank)
group by all
{% else %}
select item, line_count from {{ baskets.items }}
{% endif %}
