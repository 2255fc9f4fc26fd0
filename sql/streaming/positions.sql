-- One row per batch, in the order of their values, with its number. That of a time is in seconds.
select
    batch::varchar,
{% if is_time %}
    coalesce(epoch(batch), if(batch::varchar = '-infinity', -1e18, 1e18))
{% else %}
    {% if is_number %}batch::double{% else %}null{% endif %}

{% endif %}
from {{ batches }} as batches
order by batches.batch asc
