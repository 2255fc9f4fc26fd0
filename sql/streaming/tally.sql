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

{# One row: whether some pair is frequent. #}
{% macro has_pair(tally) %}
select count(*) > 0 from {{ tally.sets }} where len(slots) = 2 and count >= {{ tally.threshold }}
{% endmacro %}

{# One row per set that may have become frequent, and whose count is not kept. #}
{% macro unlisted(possible, sets) %}
select slots::integer[] as slots from {{ possible }} anti join {{ sets }} using (slots)
{% endmacro %}

{# One row: the number of lines that these sets' items have. #}
{% macro lines_of(slots, sets) %}
select sum(line_count) from {{ slots }} where slot in (select unnest(slots) from {{ sets }})
{% endmacro %}

{% macro both(first, second) %}
select * from {{ first }} union all select * from {{ second }}
{% endmacro %}
