-- One row per batch that needs a place, in the order of their values.
select
    batch::varchar,
{% if is_time %}
    coalesce(epoch(batch), if(batch::varchar = '-infinity', -1e18, 1e18)),
{% else %}
    {% if is_number %}batch::double{% else %}null{% endif %},
{% endif %}
    is_seen, differs, was_known, was_held
from {{ batches }}
where not is_emptied
order by batch asc
