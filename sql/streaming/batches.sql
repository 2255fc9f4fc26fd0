-- One row per batch that is in the source or was taken in before.
with old as (
{% if old %}
    select * from {{ old }}
{% else %}
    select
        *, 0 as basket_count, null::map(bigint, bigint) as widths,
        false as is_held, false as is_counted, false as is_spare, false as is_recent, false as is_emptied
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
    name is not null as is_forgotten,
    old.is_emptied is true or is_forgotten as is_emptied,
    (seen.line_count, seen.fingerprint) is distinct from (old.line_count, old.fingerprint) as differs,
    coalesce(seen.fingerprint, old.fingerprint) as fingerprint,
    coalesce(seen.line_count, old.line_count) as line_count,
    old.line_count as old_line_count,
    old.basket_count,
    old.widths
from {{ seen }} as seen
full join old using (batch)
left join (select unnest({{ forgotten }}::varchar[]) as name) on name = batch::varchar
