{% from 'frequent/macros.sql' import number %}
-- One row per itemset of a level that meets its own items' limits. Items join rarest first, so a
-- pair's parent is its rarer item, and larger itemsets grow only from pairs within reach.
select level.*
from {{ level }} as level
{% if levels | length == 1 %}
inner join {{ levels[0] }} as parent on {{ number('parent') }} = level.parent_id
inner join {{ limits }} as limits on limits.rank = parent.item and level.item >= limits.reach
{% else %}
inner join {{ limits }} as limits on limits.rank = level.item
{% endif %}
where level.count >= limits.min_count
