-- One row: what separates the items in the most cells; NULL if the cells are lists in brackets, and
-- empty if nothing does.
with texts as (select text from (select trim({{ column }}::varchar) as text from {{ source }}) where text <> '')

select
    case
        when bool_and(text like '[%]') then null
        when bool_and(regexp_full_match(text, '[\d ]+')) then ' '
        when not bool_or({% for separator in separators %}contains(text, {{ separator }}) or {% endfor %}false) then ''
        else list_max([
{% for separator in separators %}
            {
                'cells': count(*) filter (where contains(text, {{ separator }})),
                'preference': {{ loop.revindex }},
                'separator': {{ separator }}
            },
{% endfor %}
        ]).separator
    end
from texts
