-- One row per shortlisted rule.
select list_position({{ places }}::bigint[], place) as rank, * exclude (place, codes)
from {{ ranked }}
where rank is not null
