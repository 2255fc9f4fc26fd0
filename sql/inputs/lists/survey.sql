{% from 'inputs/lists/printed.sql' import is_cut_short, is_printed %}
-- One row on a column of lists in text. Its columns are the fields of `_Survey`.
with texts as (
    select
        *,
        if(text[-1] in (']', '}', ')'), {{ is_printed('text' | name) }}, false) as is_printed,
        regexp_replace(text, {{ bracketed }}, '', 'g') as outside_brackets
    from (select trim({{ cell }}::varchar) as text, {{ row_number }} as source_row from {{ source }})
    where text <> ''
)

select
    count(*),
    count(*) filter (where is_printed),
    bool_or(is_printed and starts_with(text, 'c(')),
    bool_or(if(is_printed, regexp_matches(text, '^\[\s*\['), false)),
    bool_and(regexp_full_match(text, '[\d ]+')),
    min(source_row) filter (where is_printed and contains(text, ',')),
    min(source_row) filter (where if(is_printed and contains(text, '...'), {{ is_cut_short('text' | name) }}, false)),
    [
{% for separator in separators %}
        min(source_row) filter (where not is_printed and contains(outside_brackets, {{ separator }})),
{% endfor %}
    ]
from texts
