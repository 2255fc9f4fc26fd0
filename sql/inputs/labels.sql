{# The items' display names. #}
{% from 'inputs/macros.sql' import item_text %}

{% macro labels(names, weight, items, item_type) %}
-- One row per item, with its most common name. Items that share a name get their code appended.
with uses as (
    select item, trim(label) as name, sum(uses) as uses
    from (
        select item, label, {% if weight %}sum({{ weight }}){% else %}count(*){% endif %} as uses
        from {{ names }}
        group by item, label
    )
    where name <> ''
    group by item, name
),

named as (
    select
        items.rank,
        {{ item_text('items.item' | safe, item_type) }} as code,
        first(uses.name order by uses.uses desc, uses.name asc) as name
    from {{ items }} as items
    left join uses using (item)
    group by items.rank, items.item
)

select
    rank,
    case
        when name is null then code
        when count(*) over (partition by coalesce(name, code)) > 1 then name || ' (' || code || ')'
        else name
    end as label,
    name is null as is_unnamed
from named
{% endmacro %}

{% macro by_text(source, item, label, items) %}
-- One row per name in a look-up, where the items are text.
-- A frame with a gap in a column of codes saves 101 as 101.0. So an item that has no name of its
-- own takes that of the same number, or of the same text but for outer spaces, unless that is an item too.
with names as (select {{ item }}::varchar as item, {{ label }}::varchar as label from {{ source }})

select item, label from names
union all
select unnamed.item, unused.label
from (select item from {{ items }} anti join names using (item)) as unnamed
inner join (select * from names anti join {{ items }} using (item)) as unused
    on regexp_replace(trim(unnamed.item), '^(-?\d+)\.0+$', '\1') = regexp_replace(trim(unused.item), '^(-?\d+)\.0+$', '\1')
{% endmacro %}

{% macro by_value(source, item, label, cast, rounds) %}
-- One row per name in a look-up, with its item in the type that the data's items have.
{% set value %}{% if cast %}try_cast({{ item }}::varchar as {{ cast | safe }}){% else %}{{ item }}{% endif %}{% endset %}
select {{ value }} as item, {{ label }}::varchar as label
from {{ source }}
{% if cast and rounds %}
-- 1.5 does not name the item 2.
where {{ value }}::varchar::double = try_cast({{ item }}::varchar as double)
{% endif %}
{% endmacro %}
