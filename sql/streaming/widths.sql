-- One row per batch that counts and width that it has, as inputs/widths.sql gives them.
select key as width, value as baskets, value as sampled
from (select unnest(map_entries(widths), recursive := true) from {{ plan }} where is_counted)
where width > 0
