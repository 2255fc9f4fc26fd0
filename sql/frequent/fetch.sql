{# What the compiled kernels read, in the types of their arrays. #}

{% macro items(vocabulary) %}
select rank, code, segment, reach from {{ vocabulary }}
{% endmacro %}

{% macro conflicts(conflicts) %}
select rank::uinteger, other::uinteger from {{ conflicts }} order by rank asc, other asc
{% endmacro %}

{% macro line_counts(vocabulary) %}
select line_count::bigint from {{ vocabulary }} order by rank asc
{% endmacro %}

{% macro lines(lines, end) %}
-- One row per line of an item that may be frequent.
select basket::uinteger as basket, rank::uinteger as rank from {{ lines }} where rank < {{ end }}
{% endmacro %}

{% macro partition(lines, roots, end) %}
-- One row per line in a basket that holds one of the roots, with the baskets numbered from 0.
select number::uinteger as basket, rank::uinteger as rank
from {{ lines }}
inner join (
    select basket, row_number() over () - 1 as number
    from (select distinct basket from {{ lines }} where rank >= {{ roots.start }} and rank < {{ roots.stop }})
) using (basket)
where rank < {{ end }}
{% endmacro %}

{% macro found(found) %}
-- One row per itemset that a search wrote.
select items::integer[] as codes, count from {{ found }}
{% endmacro %}
