-- One row per item, with its lines once these have entered or left. A new item gets the next slot.
with summed as (
    select item, any_value(slot) as slot, sum(line_count)::bigint as line_count
    from (
        select item, slot, line_count from {{ old }}
{% for flag, lines in moved.items() %}
        union all
        select item, null, {% if flag == 'leaves' %}-{% endif %}count(*) from {{ lines }} where item is not null group by item
{% endfor %}
    )
    group by item
)

select slot, item, line_count from summed where slot is not null
union all
select ((select count(*) from {{ old }}) + row_number() over () - 1)::integer, item, line_count
from summed
where slot is null
