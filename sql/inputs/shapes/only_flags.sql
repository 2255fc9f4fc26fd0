-- One row: whether no cell holds anything but a flag.
select count(*) = 0
from (
    select 1
    from {{ cells }}
    where lower(text) not in ('0', '1', '0.0', '1.0', 'true', 'false', 't', 'f')
    limit 1
)
