{% from 'frequent/macros.sql' import look_up %}

{# One row per item, the commonest first. #}
{% macro first_slots(items) %}
select rank - 1 as slot, item, line_count from {{ items }}
{% endmacro %}

{# One row per itemset, by slot, in the order that is quickest to count. #}
{% macro first_sets(itemsets, vocabulary) %}
select list_sort({{ look_up('slot_of') }}) as slots, count::bigint as count
from {{ itemsets }}
cross join (select list(rank - 1 order by code asc) as slot_of from {{ vocabulary }})
order by list_reverse(slots) asc
{% endmacro %}

{# One row per frequent itemset, by code. #}
{% macro frequent(tally, vocabulary) %}
select list_sort(list_transform(slots, lambda slot: code_of[slot + 1])) as codes, count
from {{ tally.sets }}
cross join (
    select list(code order by slot asc) as code_of
    from {{ tally.slots }}
    left join {{ vocabulary }} using (item)
)
where count >= {{ tally.threshold }}
{% endmacro %}

{# One row per count, with its number of sets of two or more items. #}
{% macro histogram(sets) %}
select 1 as segment, count, count(*) from {{ sets }} where len(slots) > 1 group by count
{% endmacro %}

{# One row per item that some line has, as inputs/items.sql gives them, and its slot. #}
{% macro items(slots) %}
select (row_number() over (order by line_count desc, item asc))::integer as rank, item, line_count, slot
from {{ slots }}
where line_count > 0
{% endmacro %}

{# One row per frequent item, with the number of baskets that hold it. #}
{% macro singles(tally, items) %}
select rank, count as held
from {{ tally.sets }}
inner join {{ items }} on slot = slots[1]
where len(slots) = 1 and count >= {{ tally.threshold }}
{% endmacro %}

{# One row per batch that counts and width that it has, as inputs/widths.sql gives them. #}
{% macro widths(plan) %}
select key as width, value as baskets, value as sampled
from (select unnest(map_entries(widths), recursive := true) from {{ plan }} where is_counted)
where width > 0
{% endmacro %}

{# One row per set that may have become frequent, and whose count is not kept. #}
{% macro unlisted(possible, sets) %}
select * from (select items::integer[] as slots from {{ possible }}) anti join {{ sets }} using (slots)
{% endmacro %}

{# One row: the number of lines that these sets' items have. #}
{% macro lines_of(slots, sets) %}
select sum(line_count) from {{ slots }} where slot in (select unnest(slots) from {{ sets }})
{% endmacro %}

{% macro moved_slots(old, moved) %}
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
{% endmacro %}

{% macro slot_lines(lines, slots, least, within) %}
-- One row per line of an item that matters, by slot.
select basket::uinteger as basket, slot::uinteger as slot
from {{ lines }} as lines
inner join (
    select item, slot
    from {{ slots }}
    where line_count >= {{ least }}{% if within %} and slot in (select unnest(slots) from {{ within }}){% endif %}

) using (item)
{% endmacro %}
