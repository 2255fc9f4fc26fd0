{% from 'frequent/macros.sql' import numbers %}

{% macro in_order(ranked) %}
select segment, place, codes from {{ ranked }} order by place asc
{% endmacro %}

{% macro chosen(ranked, places) %}
-- One row per shortlisted rule.
select
    (row_number() over (partition by segment order by place asc))::integer as rank,
    * exclude (place, codes, segment)
from {{ ranked }}
where place in (select unnest({{ numbers(places) }}))
{% endmacro %}
