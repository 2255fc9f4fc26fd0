-- One row per row of the source, in its order, with each order's fields on all of its lines.
select
    * exclude ("sqlmine place") replace (
{% for field, order_key in fields.items() %}
        case
            when {% for column in order_key %}{{ column | name }} is null or {% endfor %}false then {{ field | name }}
            else coalesce(
                min({{ values[field] }}) over (partition by {% for column in order_key %}{{ column | name }}, {% endfor %}true),
                {{ field | name }}
            )
        end as {{ field | name }},
{% endfor %}
    ),
    {% for field in amounts %}{{ values[field] }} is null or {% endfor %}false as {{ lacks_amount }}
from (select *, row_number() over () as "sqlmine place" from {{ source }}) as lines
order by "sqlmine place" asc
