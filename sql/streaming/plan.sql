{% from 'streaming/macros.sql' import is_among %}
{# Deciding what becomes of each batch: taken in, replaced, kept or expired. #}

{% macro batches(old, seen, forgotten, overlap) %}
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
{% endmacro %}

{% macro judge(order, batches, last) %}
-- One row per batch, with a flag for each thing that happens to it. Lowering `last` deletes no lines: the stream goes on
-- holding as many batches as it did. Nor do batches that are far ahead: what they push out is spare.
with placed as (
{% if order %}
    select batches.*, coalesce(place, 0) as place
    from {{ batches }} as batches
    left join (
        select unnest({{ order.latest_first }}::varchar[]) as name, unnest(range(1, {{ order.latest_first | length + 1 }})) as place
    ) on name = batch::varchar
{% else %}
    select *, 0 as place from {{ batches }}
{% endif %}
),

judged as (
    select
        *,
        not is_emptied and place <= {{ last or 0 }} as is_wanted,
        is_wanted and (is_seen or was_held) as is_counted,
        is_counted or (was_held and not is_emptied and place <= room) as has_room,
{% if order and order.ahead %}
        not has_room and not is_emptied and (was_held or not was_known)
        and place <= greatest(room, {{ last }}) + {{ order.ahead }} as is_spare,
{% else %}
        false as is_spare,
{% endif %}
        has_room or is_spare as is_held
    from (select *, count(*) filter (where was_held and not was_spare) over () as room from placed)
)

select
    *,
    is_held and is_seen and (differs or not was_held) as is_taken,
    is_taken and not was_held as is_new,
    was_held and (is_taken or is_emptied) and not is_forgotten as is_changed,
    is_changed and not is_merged and (is_emptied or line_count < old_line_count) as is_smaller,
    was_held and (is_taken or not is_held) as is_dropped,
    was_counted and not is_counted and not is_emptied as expires,
    is_wanted and not is_counted as is_lost,
    is_seen and differs and not is_counted and not is_emptied as is_ignored,
    is_forgotten and was_known as is_removed,
    is_doubtful and is_held as is_refused,
    not is_emptied as is_known,
    is_counted and (is_taken or not was_counted) as enters,
    was_counted and (is_taken or not is_counted) as leaves,
    is_counted and (enters or was_recent) as is_recent
from judged
{% endmacro %}

