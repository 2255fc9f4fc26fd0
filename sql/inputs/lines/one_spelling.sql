-- One row per line. Of the spellings that compare as equal, each column has the first by its bytes.
select * replace (
{% for column in floats %}
    if({{ column }} = 0, 0, nullif({{ column }}, 'nan')) as {{ column }},
{% endfor %}
{% for column in loose %}
    arg_min({{ column }}, encode({{ column }}::varchar)) over (partition by {{ column }}) as {{ column }},
{% endfor %}
)
from {{ lines }}
