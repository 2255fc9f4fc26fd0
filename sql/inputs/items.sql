{% set item %}item{% if item_type == 'VARCHAR' %}::varchar{% endif %}{% endset %}
-- One row per item, ranked by its lines. It may be in fewer baskets, since a line may repeat.
select
    (row_number() over (order by line_count desc, {{ item }} asc))::integer as rank,
    {{ item }} as item,
    line_count
from (
    select item, {% if weight %}sum({{ weight }})::bigint{% else %}count(*){% endif %} as line_count
    from {{ lines }}
    where item is not null
    group by item
)
