{% from 'sequential/macros.sql' import is_named %}
-- One row per line whose item may be frequent, in order. `place` numbers an object's times, those
-- of its rare items included.
select object, time, code{% if limits.contiguous %}, place{% endif %}

{% if limits.contiguous %}
from (
    select *, dense_rank() over (order by object asc, time asc) as place
    from {{ numbered }}
    where not {{ is_named(exclude, item_type) }}
)
{% else %}
from {{ numbered }}
{% endif %}
inner join {{ items }} using ({% if segment_count %}segment, {% endif %}item)
where code is not null
order by object asc, time asc, code asc
