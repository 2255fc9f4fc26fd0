{% from 'catalog/objects.sql' import comment as comment_on, listed %}
{# The statements that run on a PostgreSQL server. #}

{% macro begin(writing, wait) %}
-- A writer must see the rows of the run that it waited for.
begin;
set transaction isolation level {% if writing %}read committed{% else %}repeatable read, read only{% endif %};
{% if writing %}set local standard_conforming_strings = on;{% endif +%}
{% if wait is not none %}set local lock_timeout = {{ [[wait * 1000, 1] | max, 2 ** 31 - 1] | min }}{% endif %}
{% endmacro %}

{% macro plain_text() %}
-- Dates and intervals as DuckDB reads them. The order of day and month in the user's SQL stays.
set local datestyle = iso;
set local intervalstyle = postgres
{% endmacro %}

{% macro time_zone() %}
-- One row: the session's zone, as DuckDB spells it. The two read the sign of UTC+3 in opposite ways.
select case
    when zone ~ '^(<.*>|[A-Za-z]*)[-+]?[0-9:]+$' then 'GMT' || to_char(now(), 'TZH:TZM')
    else regexp_replace(zone, '^posix/', '')
end
from current_setting('TimeZone') as zone
{% endmacro %}

{% macro types(rows, columns) %}
-- One row: each column's type or, for a domain, the type under it.
select {% for column in columns %}pg_typeof(coalesce(sent.{{ column | name }}, null))::text{% if not loop.last %}, {% endif %}{% endfor +%}
from (select) as one
left join (select * from ({{ rows }}) as sent limit 0) as sent on true
{% endmacro %}

{% macro sent(rows, casts) %}
-- One row per row of the query, in types that the driver carries exactly.
select {% for column, type in casts.items() %}{{ column | name }}::{{ type }} as {{ column | name }}{% if not loop.last %}, {% endif %}{% endfor +%}
from ({{ rows }}) as sent
{% endmacro %}

{% macro schemas() %}
-- One row per schema: its name, and whether it is the current one.
select nspname::text, nspname is not distinct from current_schema() from pg_namespace
{% endmacro %}

{% macro claim(schema, seconds) %}
-- Waits for other runs that write in the schema. After that, no wait is without end.
select pg_advisory_xact_lock(hashtext('sqlmine'), hashtext({{ schema }}));
select set_config('lock_timeout', {{ '%ds' % seconds }}, true) where current_setting('lock_timeout') = '0'
{% endmacro %}

{% macro tables(schema) %}
-- One row per table or view in the schema, or else on the search path, with its comment.
select relname::text, coalesce(obj_description(pg_class.oid, 'pg_class'), '')
from pg_class
inner join pg_namespace on pg_namespace.oid = relnamespace
where relkind in ('r', 'p', 'v', 'm', 'f') and
{% if schema %}
    nspname = {{ schema }}
{% else %}
    nspname <> 'pg_catalog' and pg_table_is_visible(pg_class.oid)
{% endif %}
{% endmacro %}

{% macro of(table) -%}
(quote_ident({{ table.parts[0] }}) || '.' || quote_ident({{ table.parts[1] }}))::regclass
{%- endmacro %}

{% macro columns(table) %}
-- One row per column: its name, type and comment, and whether PostgreSQL computes it.
select attname::text, format_type(atttypid, atttypmod), col_description(attrelid, attnum), attgenerated <> ''
from pg_attribute
where attrelid = {{ of(table) }} and attnum > 0 and not attisdropped
order by attnum
{% endmacro %}

{% macro foreign_keys(schema) %}
-- One row per foreign key to a table in the schema: that table, and the one that has the key.
select relname::text, conrelid::regclass::text
from pg_constraint
inner join pg_class on pg_class.oid = confrelid
inner join pg_namespace on pg_namespace.oid = relnamespace
where nspname = {{ schema }}
{% endmacro %}

{% macro create(table, columns, comment) %}
-- A table in a publication needs a replica identity before a row can be deleted.
create table {{ table }} (
{% for column, about in columns.items() %}
    {{ column | name }} {{ about.type | safe }}{% if not loop.last %},{% endif +%}
{% endfor %}
);
alter table {{ table }} replica identity full;
{{ comment_on(table, comment, {}) }}
{% endmacro %}

{% macro needs_identity(table) %}
-- One row: whether the table is in a publication, with no replica identity.
select
    relreplident = 'd'
    and not exists (select from pg_index where indrelid = pg_class.oid and indisprimary)
    and exists (
        select from pg_publication_tables
        where schemaname = {{ table.parts[0] }} and tablename = {{ table.parts[1] }}
    )
from pg_class
where oid = {{ of(table) }}
{% endmacro %}

{% macro take_over(table, needs_identity) %}
-- No other session can add a value until the transaction ends. They can still read.
lock table {{ table }} in exclusive mode;
{% if needs_identity %}alter table {{ table }} replica identity full{% endif %}
{% endmacro %}

{% macro lock(table, waits) %}
lock table {{ table }} in access exclusive mode{% if not waits %} nowait{% endif %}
{% endmacro %}

{% macro alter(table, column, old, new) %}
alter table {{ table }}
{% if not old %}
add column {{ column | name }} {{ new.type | safe }}
{% elif not new %}
drop column {{ column | name }}
{% else %}
alter column {{ column | name }} type {{ new.type | safe }} using null
{% endif %}
{% endmacro %}

{% macro insert(table, columns) %}
-- Each parameter is an array of one column's values.
insert into {{ table }} ({{ listed(columns) }})
select {% for about in columns.values() %}unnest(${{ loop.index }})::{{ about.type | safe }}{% if not loop.last %}, {% endif %}{% endfor %}
{% endmacro %}
