-- One row per item and per ancestor, all as text.
select node, text as item, text, label from {{ own }}
union all
select ({{ after }} + row_number() over (order by ancestor asc))::integer, ancestor, ancestor, ancestor
from (select ancestor from {{ links }} except select text from {{ own }})
