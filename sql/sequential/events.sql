{% from 'sequential/macros.sql' import is_named %}
-- One row per line whose item may be frequent or, `with_rare`, is not excluded; in order. `place`
-- numbers an object's times, those of its rare items included.
select
    object,
    time,
    coalesce(code, -1) as code,
    {% if limits.contiguous %}place,{% endif %} {% if has_moment %}moment,{% endif %}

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
where code is not null or ({{ with_rare }} and not {{ is_named(exclude, item_type) }})
order by object asc, time asc, coalesce(code, -1) asc
