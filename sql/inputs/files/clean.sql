{% from 'inputs/macros.sql' import clean %}
{% macro checked(cell) %}if(contains({{ cell }}, chr(0)), error('A NUL.'), {{ clean(cell) }}){% endmacro %}
-- One row per row of a text file. Only an empty cell is missing. A column's twin holds it as whole
-- numbers, which are quicker to store and to join, and fails on any value that it would change.
select
{% for column in columns %}
    {% if as_one_list %}cells.cleaned[{{ loop.index }}]{% else %}{{ checked('cells' | name(column)) }}{% endif %} as {{ column | name }},
{% endfor %}
{% for column, twin in twins.items() %}
    {% set cell = 'cells' | name(column) %}
    if({{ cell }}::integer::varchar <> {{ cell }}, error('Not whole.'), {{ cell }}::integer) as {{ twin }},
{% endfor %}
{% if as_one_list %}
from (
    select list_transform(
        [{% for column in columns %}{{ column | name }}, {% endfor %}],
        lambda cell: {{ checked('cell' | name) }}
    ) as cleaned
    from {{ cells }}
) as cells
{% else %}
from {{ cells }} as cells
{% endif %}
