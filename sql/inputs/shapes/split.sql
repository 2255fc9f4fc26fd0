{% from 'inputs/macros.sql' import clean_list %}
{% set cells %}
{% if separator %}
string_split({{ column }}::varchar, {{ separator }})
{% else %}
coalesce(try_cast(try_cast({{ column }} as json) as varchar[]), nullif(trim({{ column }}::varchar), '')::varchar[])
{% endif %}
{% endset %}
{{ clean_list(cells) }}
