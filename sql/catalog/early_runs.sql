-- One row per run of format 1 or 2 that wrote tables, earliest first.
select run_id::varchar, name, verb, row_counts
from {{ log }}
where
    format_version <= 2
    and status = 'done'
    and not list_contains(notes, 'Nothing has changed, so nothing was published.')
order by finished_at asc
