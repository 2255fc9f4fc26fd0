{% from 'frequent/apriori/macros.sql' import codes %}
{% from 'frequent/macros.sql' import number %}
-- One row per itemset of this size that the search went on from, with the free items that it and
-- its ancestors left out.
select
    {{ number('level') }} as id,
    [{{ codes(size) }}] as codes,
    level.count,
    list_concat(
        {% if shorter %}parent.free{% else %}[]{% endif %},
        {% if size < levels | length %}children.free{% else %}[]{% endif %}

    )::integer[] as free
from {{ levels[size - 1] }} as level
{% if shorter %}
inner join {{ shorter[0] }} as parent on parent.id = level.parent_id
{% endif %}
{% if size < levels | length %}
left join (
    select parent_id, list(code) as free from {{ levels[size] }} where is_free group by parent_id
) as children on children.parent_id = {{ number('level') }}
{% endif %}
where level.count >= {{ min_count }} and not level.is_free
