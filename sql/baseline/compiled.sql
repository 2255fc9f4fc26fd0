{# What the compiled counter fetches. #}

{% macro span(baskets) %}
select max(basket) + 1 from {{ baskets }}
{% endmacro %}

{% macro lines(lines, first, end) %}
-- One row per line of these baskets, as one number.
select ((basket - {{ first }})::bigint << 32) + key as line
from {{ lines }}
where basket >= {{ first }} and basket < {{ end }}
{% endmacro %}

{% macro terms(terms) %}
select rank, key, weight from {{ terms }} order by rank asc
{% endmacro %}

{% macro sets(sets, segments) %}
-- One row per set. The empty one is in no segment.
select
    id,
    keys::integer[] as keys,
    segment,
    coalesce(first_cell, 0) as first_cell,
    coalesce(last_cell, 0) as last_cell,
    coalesce(by_width, false)::integer as by_width
from {{ sets }}
left join {{ segments }} using (segment)
order by id asc
{% endmacro %}

{% macro tests(tests, first, end) %}
select test, antecedent, given, outcome from {{ tests }} where test >= {{ first }} and test < {{ end }} order by test asc
{% endmacro %}
