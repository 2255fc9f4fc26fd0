select max(event_count) from {{ sizes }}
