-- One row: the first row that has an item and no key, if it is below a key, and such rows outnumber
-- those that repeat a key. Else NULL.
with lines as (
    select
        row({% for key in keys %}{{ key }}, {% endfor %}0) as key,
        {{ has_no_key }} as has_no_key,
        {{ is_empty }} as is_empty,
        {{ row_number }} as source_row
    from {{ rows }}
)

select if(
    count_if(has_no_key) > count_if(not has_no_key) - count(distinct key) filter (where not has_no_key)
        and not arg_min(has_no_key, source_row),
    min(source_row) filter (where has_no_key),
    null
)
from lines
where not is_empty
