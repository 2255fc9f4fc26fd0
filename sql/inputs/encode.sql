-- One row per line that has an item.
select lines.basket, items.rank
from {{ lines }} as lines
inner join {{ items }} as items on lines.item = cast_to_type(items.item, lines.item)
