{% from 'inputs/macros.sql' import match_text %}
-- One row per line and item or ancestor, with its segment's values, all as text.
select
    lines.basket,
    [{% for column, type in baskets.reading.carried_columns %}{{ match_text(('carried_%d' % loop.index) | name, type, numbers[loop.index0]) }}, {% endfor %}]::varchar[] as segment,
    nodes.text
from {{ baskets.carried or baskets.lines }} as lines
{% if nodes.parents %}
inner join {{ nodes.parents }} as parents using (rank)
inner join {{ nodes.relation }} as nodes using (node)
{% else %}
inner join {{ nodes.relation }} as nodes on nodes.node = lines.rank
{% endif %}
