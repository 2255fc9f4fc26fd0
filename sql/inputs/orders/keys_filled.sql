-- One row per row of the source, in its order. A row that holds anything takes a key that it lacks
-- from the nearest row above, of those with the same value of `within` if that names a column.
select
    * exclude ("sqlmine place") replace (
{% for key in keys %}
        if({{ is_empty }}, {{ key }}, last_value({{ key }} ignore nulls) over (
            {% if within %}partition by {{ within | name }} {% endif %}order by "sqlmine place" asc
        )) as {{ key }},
{% endfor %}
    )
from (select *, row_number() over () as "sqlmine place" from {{ source }})
order by "sqlmine place" asc
