{% macro likely(pairs, sampled) %}
-- One row per set that is taken to be frequent: the pairs that are, and the sample's larger sets.
select ranks from {{ pairs }}
union all
select items from {{ sampled }} where len(items) > 2
{% endmacro %}

{% macro candidates(likely, border) %}
-- One row per candidate of three or more items.
select ranks from {{ likely }} where len(ranks) > 2
union all
select ranks from {{ border }}
{% endmacro %}
