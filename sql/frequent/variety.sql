{% from 'frequent/macros.sql' import numbers %}

{% macro page(ranked, full, chosen, spent, rows) %}
-- For each segment that has room, the next rules in the ranking that hold no spent item.
select segment, place, codes
from {{ ranked }}
where
    segment not in (select unnest({{ numbers(full) }}))
    and place not in (select unnest({{ numbers(chosen) }}))
    and place not in (
        select place
        from (select place, unnest(codes) as code from {{ ranked }})
        where code in (select unnest({{ numbers(spent) }}))
    )
qualify row_number() over (partition by segment order by place asc) <= {{ rows }}
order by place asc
{% endmacro %}

{% macro chosen(ranked, places) %}
-- One row per shortlisted rule.
select
    (row_number() over (partition by segment order by place asc))::integer as rank,
    * exclude (place, codes, segment)
from {{ ranked }}
where place in (select unnest({{ numbers(places) }}))
{% endmacro %}
