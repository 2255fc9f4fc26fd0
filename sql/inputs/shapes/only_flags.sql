-- One row: whether no cell holds anything but a flag.
select count(*) = 0
from (
    select 1
    from {{ source }}
    where not list_has_all(
        ['0', '1', '0.0', '1.0', 'true', 'false'],
        [{% for column in columns %}lower({{ column }}::varchar), {% endfor %}]
    )
    limit 1
)
