{# One row per one of these settings that this DuckDB has. #}
{% macro known(settings) %}
select name from duckdb_settings() where list_contains({{ settings }}, name)
{% endmacro %}

{# One row, with each setting's value on this connection. #}
{% macro values(settings) %}
select {% for setting in settings %}current_setting({{ setting }})::varchar, {% endfor +%}
{% endmacro %}

{# Without a value, the connection follows its database's setting again. #}
{% macro change(setting, value=none) %}
{% if value is none %}reset session {{ setting | name }}{% else %}set session {{ setting | name }} = {{ value }}{% endif %}
{% endmacro %}

{# For every connection to the database. #}
{% macro set_for_all(setting, value) %}
set {{ setting }} = {{ value }}
{% endmacro %}

{% macro state() %}
-- One row. The transaction number changes from one statement to the next unless one is open.
select
    current_transaction_id(),
    current_setting('threads'),
    current_setting('memory_limit'),
    current_setting('autoinstall_known_extensions')
{% endmacro %}

{% macro time_zone(zone) %}
-- One row: the connection's zone, and whether this other one can be set. To try could abort a transaction.
select current_setting('TimeZone'), regexp_full_match({{ zone }}, 'GMT[-+]\d\d:\d\d') or count(*) > 0
from pg_timezone_names()
where lower(name) = lower({{ zone }})
{% endmacro %}

{% macro temp_directory() %}
select current_setting('temp_directory')
{% endmacro %}

{% macro transaction(step) %}
{{ step }} transaction
{% endmacro %}

{% macro attached() %}
-- One row per database: its name, and its file if it has one.
select database_name, path from duckdb_databases()
{% endmacro %}

{% macro attach(path, database) %}
attach {{ path }} as {{ database }} (type duckdb, read_only)
{% endmacro %}

{% macro detach(database) %}
detach database if exists {{ database }}
{% endmacro %}
