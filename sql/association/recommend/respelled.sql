{% from 'inputs/macros.sql' import by_value %}
-- One row per node of the baskets. A number is written as the rules write it.
with mined as (
    select item::varchar as spelling
    from (
        select unnest(antecedent) as item from {{ rules }}
        union
        select unnest(consequent) from {{ rules }}
{% if items %}
        union
        select item from {{ items.name }}
{% endif %}
    )
)

select node, coalesce(first(spelling order by spelling = text desc, spelling asc), text) as text
from {{ nodes }}
left join mined on {{ by_value('spelling' | name) }} = {{ by_value('text' | name) }}
{% if is_float %}
    or try_cast(spelling as float) = try_cast(text as float)
{% endif %}
group by node, text
