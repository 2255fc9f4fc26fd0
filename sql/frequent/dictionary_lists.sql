-- One row. Element c of each list belongs to the item whose code is c.
select
    list_transform(entries, lambda entry: entry.item) as item_of,
    list_transform(entries, lambda entry: entry.label) as label_of,
    list_transform(entries, lambda entry: entry.fingerprint) as fingerprint_of,
    list_transform(entries, lambda entry: entry.count) as count_of
from (select list(entry order by entry.code asc) as entries from {{ rows }} as entry)
