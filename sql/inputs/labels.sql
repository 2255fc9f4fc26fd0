{% from 'inputs/macros.sql' import item_text %}
-- One row per item, with its most common name. Items that share a name get their code appended.
with uses as (
    select item, name, sum(uses) as uses
    from (select item, trim(label) as name, count(*) as uses from {{ names }} group by item, label)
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
