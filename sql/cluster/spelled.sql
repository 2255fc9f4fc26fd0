-- One row per row of the parts' stock. `spelled` stays as it is when spellings are merged.
select *, item as spelled from {{ stock }}
