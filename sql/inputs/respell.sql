{% from 'inputs/macros.sql' import folded %}
-- One row per line, with its item in the most common spelling.
select lines.* replace (spellings.usual as item)
from {{ lines }} as lines
left join (
    select item, arg_min(item, rank) over (partition by {{ folded('item' | name) }}) as usual
    from {{ items }}
) as spellings on lines.item = spellings.item
