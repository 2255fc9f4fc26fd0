-- One row: a value that is no number, one that is no ISO time, and whether any looks like a date.
select
    min({{ column }}) filter (
        where not coalesce(isfinite(try_cast({{ column }} as double)), false)
    ),
    min({{ column }}) filter (
        where try_cast({{ column }} as timestamp) is null or not regexp_matches({{ column }}, '^\d{4}')
    ),
    bool_or(regexp_matches({{ column }}, '^\d{1,2}[-/. ]\w+[-/. ]\d{2}'))
from {{ source }}
