-- One row per batch, with what befalls it. Lowering `last` deletes no lines: the stream goes on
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
