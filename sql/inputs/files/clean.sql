{% from 'inputs/macros.sql' import clean %}
-- One row per row of a text file. Only an empty cell is missing. A column's twin holds it as whole
-- numbers, which are quicker to store and to join, and fails on any value that it would change.
select
{% for column in columns %}
    {{ clean('cells' | name(column)) }} as {{ column | name }},
{% endfor %}
{% for column, twin in twins.items() %}
    {% set cell = 'cells' | name(column) %}
    if({{ cell }}::integer::varchar <> {{ cell }}, error('Not whole.'), {{ cell }}::integer) as {{ twin }},
{% endfor %}
from {{ cells }} as cells
