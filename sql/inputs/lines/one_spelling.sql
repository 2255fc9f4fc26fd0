-- One row per line. Of the spellings that compare as equal, each column has the first by its bytes.
select lines.* replace (
{% for column in floats %}
    if(lines.{{ column }} = 0, 0, nullif(lines.{{ column }}, 'nan')) as {{ column }},
{% endfor %}
{% for column, type in loose.items() %}
    decode(spellings_{{ loop.index }}.first)::{{ type | safe }} as {{ column | name }},
{% endfor %}
)
from {{ lines }} as lines
{% for column in loose %}
left join (
    select {{ column | name }} as value, min(encode({{ column | name }}::varchar)) as first from {{ lines }} group by 1
) as spellings_{{ loop.index }} on lines.{{ column | name }} = spellings_{{ loop.index }}.value
{% endfor %}
