-- One row per value of a column, as the text of this type.
select distinct typed::varchar
from (select try_cast(value as {{ type | safe }}) as typed from (select distinct {{ column }} as value from {{ rows }}))
where typed is not null
