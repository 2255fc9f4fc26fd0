-- One row per line that is left, with its item's new rank.
select basket, rank, value
from {{ lines }} as lines
inner join {{ items }} as items
    on (items.segment::bigint << 32) + items.node = (lines.segment::bigint << 32) + lines.node
