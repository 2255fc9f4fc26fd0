{% from 'catalog/macros.sql' import no_formula %}
-- One row: the columns' names as CSV cells. Users name some of them.
select
{% for column in columns %}
    {{ no_formula(column) }},
{% endfor %}
