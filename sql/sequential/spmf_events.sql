-- One row per event. An element's time is its <stamp>, else its position. What follows the last
-- element gives a row with no item, if the sequence would otherwise have none.
with elements as (
    select number, unnest(texts) as text, generate_subscripts(texts, 1) as position
    from (
        select number, string_split(' ' || regexp_replace(line, '\s+', '  ', 'g'), ' -1 ') as texts
        from {{ lines }}
        where not regexp_full_match(line, '\s*([#%@].*)?')
    )
),

events as (
    select
        number as object,
        coalesce(try_cast(regexp_extract(text, '^\s*<(\d+)>', 1) as bigint), position) as time,
        unnest(list_resize(items, greatest(len(items), (position = 1)::integer))) as item
    from (select *, regexp_extract_all(text, '(?:^|\s)([^\s<-]\S*)', 1) as items from elements)
)

{% if has_names %}
select object, time, item, label
from events
left join (
    select regexp_extract(line, '^@ITEM=([^=]*)', 1) as item, min(regexp_extract(line, '^@ITEM=[^=]*=(.*)', 1)) as label
    from {{ lines }}
    group by item
) using (item)
{% else %}
from events
{% endif %}
