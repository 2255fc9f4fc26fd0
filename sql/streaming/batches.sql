{% from 'streaming/macros.sql' import is_among %}
-- One row per batch that is in the source or was taken in before. A kept batch is as if the source
-- lacked it. A merged one is like no version of the source's, so it has no fingerprint.
with old as (
{% if old %}
    select * from {{ old }}
{% else %}
    select
        *, 0 as basket_count, null::map(bigint, bigint) as widths,
        false as is_held, false as is_counted, false as is_spare, false as is_recent
    from {{ seen }}
    limit 0
{% endif %}
)

select
    batch,
    seen.batch is not null as is_seen,
    old.batch is not null as was_known,
    old.is_held is true as was_held,
    old.is_counted is true as was_counted,
    old.is_recent is true as was_recent,
    old.is_spare is true as was_spare,
    {{ is_among(forgotten) }} as is_forgotten,
    {{ is_among(overlap.emptied + forgotten) }} as is_emptied,
    {{ is_among(overlap.merged) }} as is_merged,
    {{ is_among(overlap.doubtful) }} as is_doubtful,
    seen.fingerprint is distinct from old.fingerprint as differs,
    if(is_merged, null, coalesce(seen.fingerprint, old.fingerprint)) as fingerprint,
    coalesce(seen.line_count, old.line_count) as line_count,
    old.line_count as old_line_count,
    old.basket_count,
    old.widths
from (select * from {{ seen }} where not {{ is_among(overlap.kept + overlap.doubtful) }}) as seen
full join old using (batch)
