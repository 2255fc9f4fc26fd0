-- One row, if an order has two values of a column: those values.
select min({{ field }})::varchar, max({{ field }})::varchar
from {{ source }}
where {% for column in order_key %}{{ column | name }} is not null and {% endfor %}true
group by {% for column in order_key %}{{ column | name }}{% if not loop.last %}, {% endif %}{% endfor %}

having min({{ field }}) <> max({{ field }})
order by all
limit 1
