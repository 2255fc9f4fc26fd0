{% from 'inputs/totals/macros.sql' import is_figure, says_total %}
-- One row per row of a table that may be a total: a heading and then only figures. It is the last
-- row, or a word says that it is one.
with filled as (
    select source_row, cells from {{ cells }} where not is_header and list_count(cells) > 0
)

select
    source_row,
    row_number() over (order by source_row asc) as place,
    cells,
    true as has_item,
    {{ says_total('cells[1]' | safe) }} as is_named,
    source_row = (select max(source_row) from filled) as is_last
from filled
where
    case when is_named or is_last then
        {{ is_figure('cells[1]' | safe) }} is not true
        and list_bool_and(list_transform(cells[2:], lambda cell: {{ is_figure('cell' | name) }}))
    end
