{% set baskets = ('old_basket_count' if is_old else 'basket_count') | name %}
-- One row per line of the batches with a flag: as they are now or, if `is_old`, as they were stored.
with batches as not materialized (
    select batch, is_taken, (sum({{ baskets }}) over (order by batch asc) - {{ baskets }})::integer as first_basket
    from {{ plan }}
    where {{ flag }}
)

select lines.* replace (first_basket + basket as basket)
from {{ stored if is_old else taken }} as lines
inner join batches using (batch)
{% if stored and not is_old %}
union all by name
select lines.* replace (first_basket + basket as basket)
from {{ stored }} as lines
inner join (select * from batches where not is_taken) using (batch)
{% endif %}
