{# One row per setting that this DuckDB has, with its value on this connection. #}
{% macro values(settings) %}
select name, value from duckdb_settings() where list_contains({{ settings }}, name)
{% endmacro %}

{# Without a value, the connection follows its database's setting again. #}
{% macro change(setting, value=none) %}
{% if value is none %}reset session {{ setting | name }}{% else %}set session {{ setting | name }} = {{ value }}{% endif %}
{% endmacro %}
