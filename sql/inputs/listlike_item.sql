-- One row: an item that looks like a list, or NULL.
select min(item) from {{ items }} where regexp_matches(item, '[,;|\t]|^\[.*\]$')
