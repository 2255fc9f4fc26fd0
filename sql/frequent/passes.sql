{% from 'frequent/macros.sql' import per_segment %}

{% macro chunked(lines, end, number) %}
-- One row per line, with its chunk, and its basket's number there. Each lap of baskets gives every
-- chunk one, starting from a scrambled place. So chunks are alike, even if the baskets are in order
-- of season or go round the stores in turn.
select
    (((hash(lap) >> 1) + basket::ubigint) % {{ number }})::uinteger as chunk,
    lap::uinteger,
    rank::uinteger
from (select *, basket // {{ number }} as lap from {{ lines }} where rank < {{ end }})
{% endmacro %}

{% macro limits(vocabulary, min_counts, floors) %}
-- One row per item, with what is asked of the sets whose rarest item it is.
select rank, segment, {{ per_segment(min_counts) }} as min_count, {{ per_segment(floors) }} as floor
from {{ vocabulary }}
{% endmacro %}

{% macro frequent(counted, limits) %}
-- One row per set that reaches its threshold.
select ranks, count from {{ counted }} inner join {{ limits }} on rank = ranks[-1] where count >= min_count
{% endmacro %}

{% macro histogram(counted, limits) %}
-- One row per segment and count, with its number of frequent sets of two or more items.
select segment, count, count(*)
from {{ counted }}
inner join {{ limits }} on rank = ranks[-1]
where count >= min_count and len(ranks) > 1
group by segment, count
{% endmacro %}

{% macro levels(counted, limits) %}
-- One row per size: its frequent sets, its candidates, those ruled out uncounted, and the passes.
select len(ranks) as size, count(*) filter (where count >= min_count), count(*), count(*) - count(count), max(passes)
from {{ counted }}
inner join {{ limits }} on rank = ranks[-1]
group by size
order by size asc
{% endmacro %}

{% macro numbered(sets) %}
-- One row per set, numbered so that a batch has few rarest items, whose baskets it must read.
select row_number() over (order by ranks[-1] asc) - 1 as id, * from {{ sets }}
{% endmacro %}

{% macro batch(sets, first, rows) %}
select ranks from {{ sets }} where id >= {{ first }} and id < {{ first + rows }} order by id asc
{% endmacro %}

{% macro counted(sets, counts, passes) %}
-- One row per set, with its count.
select sets.* exclude (id), counts.count, {{ passes }} as passes
from {{ sets }} as sets
inner join {{ counts }} as counts using (id)
{% endmacro %}
