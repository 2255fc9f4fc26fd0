{% from 'inputs/macros.sql' import is_present %}
{# One test for a whole list of cells: thousands of tests take DuckDB seconds to plan. #}
list_concat(
{% for type, columns in by_type.items() %}
    list_where(
        [{% for column in columns %}{{ source.headings.get(column) or column }}, {% endfor %}],
        list_transform(
            [{% for column in columns %}{{ column | name }}, {% endfor %}],
            lambda cell: coalesce({{ is_present('cell' | name, type, yes) }}, false)
        )
    ),
{% endfor %}
    {% if source.present %}{{ source.present | name }}, {% endif %}[]::varchar[], []::varchar[]
)
