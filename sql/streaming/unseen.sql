-- One row per stored batch that the source lacks. Text compares even where the type has changed.
select batch, is_held
from {{ batches }}
where is_held and batch::varchar not in (
    select value::varchar from (select distinct {{ column }} as value from {{ source }}) where value is not null
)
