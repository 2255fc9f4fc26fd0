-- One row per item, with what is asked of the sets whose rarest item it is.
-- A set under `floor` in every chunk cannot reach `min_count`. The floor is up to three standard
-- deviations under a chunk's share, so that nearly every frequent set shows in every chunk.
-- A set at `ceiling` in one random chunk is frequent beyond reasonable doubt.
with thresholds as (
    select
        rank - 1 as slot,
{% if goal.item_limits %}
        greatest(min_count, {{ goal.min_count }})::hugeint as min_count,
        reach - 1 as reach
    from {{ goal.item_limits }}
{% else %}
        {{ goal.min_count }}::hugeint as min_count,
        0 as reach
    from {{ goal.vocabulary }}
{% endif %}
),

shares as (
    select *, least((min_count + {{ chunks - 1 }}) // {{ chunks }}, 4000000000)::bigint as share from thresholds
)

select
    slot,
    least(min_count, 9223372036854775807)::bigint as min_count,
    reach,
{% if chunks > 1 %}
    if(share < 16, share, ceil(greatest(share * 0.7, share - 3 * sqrt(share))))::bigint as floor,
    least(min_count, ceil(share + 5 * sqrt(share) + 5))::bigint as ceiling
{% else %}
    share as floor,
    share as ceiling
{% endif %}
from shares
