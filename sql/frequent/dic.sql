{# A tally is a set's count in the chunks that it has `seen`. #}

{% macro first_tallies(counted, chunks) %}
-- One row per counted item or pair. It has been through every chunk.
select ranks, count, passes, {{ chunks }} as seen from {{ counted }}
{% endmacro %}

{% macro looks_frequent(tallies, limits, chunks) %}
-- One row per set that is frequent, or on course to be. A handful of baskets sets no course.
select ranks
from {{ tallies }}
inner join {{ limits }} on rank = ranks[-1]
where count >= min_count or (count >= 8 and count::hugeint * {{ chunks }} >= min_count::hugeint * seen)
{% endmacro %}

{% macro running(tallies, started, chunks) %}
-- One row per set to count in the next chunk, with its count so far.
select ranks, count as so_far, seen from {{ tallies }} where seen < {{ chunks }}
union all
select ranks, 0, 0 from {{ started }}
{% endmacro %}

{% macro tallies(tallies, counted, chunks) %}
-- One row per set that was ever started.
select ranks, count, passes, seen from {{ tallies }} where seen = {{ chunks }}
union all
select ranks, so_far + count, passes, seen + 1 from {{ counted }}
{% endmacro %}
