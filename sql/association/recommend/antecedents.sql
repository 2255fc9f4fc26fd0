{% from 'inputs/macros.sql' import item_text %}
-- One row per antecedent whose every item is in some basket.
with sides as materialized (
    select (row_number() over ())::integer as id, *
    from (select distinct segment, antecedent from {{ rules }})
),

keyed as (
    select id, list_sort(list(key), 'asc') as keys
    from (select id, segment, unnest(antecedent) as item from sides) as members
    inner join {{ known }} as known
        on known.segment = members.segment and known.text = {{ item_text('item' | name, item_type) }}
    group by id
)

select * from sides inner join keyed using (id) where len(keys) = len(antecedent)
