{% from 'catalog/objects.sql' import listed %}
{# The statements that run on a MySQL or MariaDB server. `Mysql.sql` respells their quotes. #}

{% macro begin(writing, wait) %}
-- The user's SQL runs in the server's own mode. A result is never cut short in silence.
-- A foreign key in a table that this user cannot see is not found, and must not cascade.
set session transaction isolation level repeatable read;
set session net_write_timeout = 3600{% if writing %}, foreign_key_checks = 0, sql_mode = 'STRICT_ALL_TABLES,NO_BACKSLASH_ESCAPES'{% endif %};
{% if not writing %}start transaction with consistent snapshot, read only{% endif %}
{% endmacro %}

{% macro charsets(rows, columns) %}
-- One row: each column's character set, which for bytes is "binary".
select {% for column in columns %}charset(sent.{{ column | name }}) as {{ column | name }}{% if not loop.last %}, {% endif %}{% endfor +%}
from (select 1) as one
left join (select * from ({{ rows }}) as sent limit 0) as sent on true
{% endmacro %}

{% macro sent(rows, types) %}
-- One row per row of the query. A float would come rounded, bits as bytes, and a zero date is none.
select
{% for column, type in types.items() %}
    {% set cell = column | name %}
    {% if type == 'FLOAT' %}{{ cell }} + 0e0
    {%- elif type == 'UBIGINT' %}{{ cell }} + 0
    {%- elif type in ('DATE', 'TIMESTAMP') %}if(dayofmonth({{ cell }}) and month({{ cell }}), {{ cell }}, null)
    {%- else %}{{ cell }}{% endif %} as {{ cell }}{% if not loop.last %},{% endif +%}
{% endfor %}
from ({{ rows }}) as sent
{% endmacro %}

{% macro schemas() %}
-- One row per schema: its name, and whether it is the current one.
select schema_name, cast(schema_name as binary) <=> cast(database() as binary) from information_schema.schemata
{% endmacro %}

{% macro claim(schema, seconds) %}
-- One row: 1, once no other run writes in the schema. The lock lasts as long as the connection.
select get_lock(concat('sqlmine ', left(sha2({{ schema }}, 256), 40)), {{ [seconds, 10 ** 7] | min }})
{% endmacro %}

{% macro limit_waits(seconds) %}
-- The commit ends any snapshot from before the wait.
commit;
set session lock_wait_timeout = {{ seconds }}, innodb_lock_wait_timeout = {{ seconds }}
{% endmacro %}

{% macro tables(schema) %}
-- One row per table or view in the schema, or else in the current one, with its comment.
select table_name, coalesce(table_comment, '')
from information_schema.tables
where table_schema = coalesce({{ schema }}, database())
{% endmacro %}

{% macro columns(table) %}
-- One row per column: its name, type and comment, and whether MySQL computes it.
select
    column_name,
    if(data_type like '%int', concat(data_type, if(column_type like '%unsigned', ' unsigned', '')), column_type),
    column_comment,
    coalesce(generation_expression, '') <> ''
from information_schema.columns
where table_schema = {{ table.parts[0] }} and table_name = {{ table.parts[1] }}
order by ordinal_position
{% endmacro %}

{% macro foreign_keys(schema) %}
-- One row per foreign key to a table in the schema: that table, and the one that has the key.
select referenced_table_name, concat(table_schema, '.', table_name)
from information_schema.key_column_usage
where referenced_table_schema = {{ schema }}
{% endmacro %}

{% macro defined(column, about) -%}
{{ column | name }} {{ about.type | safe }} comment {{ (about.comment or '')[:1024] }}
{%- endmacro %}

{% macro create(table, columns, comment, collation) %}
-- A long comment keeps its end, where the mark is.
create table {{ table }} (
{% for column, about in columns.items() %}
    {{ defined(column, about) }}{% if not loop.last %},{% endif +%}
{% endfor %}
) engine = InnoDB, character set = utf8mb4, collate = {{ collation }}, comment = {{ comment[-2048:] }}
{% endmacro %}

{% macro alter(table, column, old, new) %}
alter table {{ table }} {% if not new %}drop {{ column | name }}{% elif old %}modify {{ defined(column, new) }}{% else %}add {{ defined(column, new) }}{% endif %}
{% endmacro %}

{% macro insert(table, columns) %}
insert into {{ table }} ({{ listed(columns) }}) values ({% for _ in columns %}%s{% if not loop.last %}, {% endif %}{% endfor %})
{% endmacro %}

{% macro copy(table, to, whole) %}
create table {{ to }} like {{ table }};
{% if whole %}insert into {{ to }} select * from {{ table }}{% endif %}
{% endmacro %}

{% macro swap(old, new) %}
-- One rename is atomic, however many tables it has.
commit;
rename table
{% for table, aside in old.items() %}
    {{ table }} to {{ aside }},
{% endfor %}
{% for table, written in new.items() %}
    {{ written }} to {{ table }}{% if not loop.last %},{% endif +%}
{% endfor %}
{% endmacro %}

{% macro drop(table) %}
drop table {{ table }}
{% endmacro %}
