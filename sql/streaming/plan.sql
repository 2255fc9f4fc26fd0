-- One row per batch, with what befalls it. Lowering `last` deletes no lines: the stream goes on
-- holding as many batches as it did.
with placed as (
    select
        unnest("sqlmine batch"),
{% if last %}
        row_number() over (
            order by "sqlmine batch".is_emptied asc, {{ order }} desc, "sqlmine batch".batch desc
        ) as place
{% else %}
        0 as place
{% endif %}
    from {{ batches }}
),

judged as (
    select
        *,
        not is_emptied and place <= {{ last or 0 }} as is_wanted,
        is_wanted and (is_seen or was_held) as is_counted,
        is_counted or (was_held and not is_emptied and place <= count(*) filter (where was_held) over ()) as is_held
    from placed
)

select
    *,
    is_held and is_seen and (differs or not was_held) as is_taken,
    is_taken and not was_held as is_new,
    was_held and (is_taken or is_emptied) as is_changed,
    is_changed and (is_emptied or line_count < old_line_count) as is_smaller,
    was_held and (is_taken or not is_held) as is_dropped,
    was_counted and not is_counted and not is_emptied as expires,
    is_wanted and not is_counted as is_lost,
    is_held or (was_known and not is_emptied) as is_known,
    is_counted and (is_taken or not was_counted) as enters,
    was_counted and (is_taken or not is_counted) as leaves,
    is_counted and (enters or was_recent) as is_recent
from judged
