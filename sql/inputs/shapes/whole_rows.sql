{% from 'inputs/macros.sql' import is_header %}
{% from 'inputs/totals.sql' import is_figures, says_total %}
-- One row per row of the source, with its fate: 0 if it counts, else the reason that it does not.
select
{% for column in columns %}
    {% if missing and column in texts %}
    if(list_contains({{ missing }}, trim({{ column }}::varchar)), null, {{ column }}) as {{ column }},
    {% else %}
    {{ column }},
    {% endif %}
{% endfor %}
{% if row_number %}
    row_number() over () as {{ row_number }},
{% endif %}
    case
        when false then 0
{% if source.is_text %}
        when coalesce({% for column in columns %}{{ column }}, {% endfor %}null) is null then 5
    {% if columns | length > 1 %}
        when {{ is_header(columns) }} then 4
        {% set others %}concat({% for column in columns[1:] %}{{ column }}, {% endfor %}''){% endset %}
        when {{ says_total(columns[0]) }} and {{ is_figures(others) }} then 6
    {% endif %}
{% endif %}
{% if where %}
        when {{ where }} is not true then 2
{% endif %}
        else 0
    end::tinyint as "sqlmine fate"
from {{ source.relation }}
