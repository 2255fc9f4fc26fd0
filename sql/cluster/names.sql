-- One row per item and name that most of its lines give it. inputs/labels.sql settles any tie.
select item, trim(label) as label
from {{ stock }}
where trim(label) <> ''
group by item, trim(label)
qualify rank() over (partition by item order by sum(line_count) desc) = 1
