{% from 'catalog/objects.sql' import listed %}
{# The run log, sqlmine_runs and sqlmine_levels. log.toml declares its columns. #}

{% macro create_schema(place) %}
create schema if not exists {{ place.database | name }}.{{ place.schema | name }}
{% endmacro %}

{% macro create_or_extend(table, columns) %}
create table if not exists {{ table }} (
{% for column, entry in columns.items() %}
    {{ column | name }} {{ entry.type | safe }},
{% endfor %}
);
{% for column, entry in columns.items() if 'since' in entry %}
alter table {{ table }} add column if not exists {{ column | name }} {{ entry.type | safe }};
{% endfor %}
{% endmacro %}

{% macro append(table, rows) %}
insert into {{ table }} ({{ listed(rows[0]) }})
values
{% for row in rows %}
    ({% for value in row.values() %}{{ value }}{% if not loop.last %}, {% endif %}{% endfor %}){% if not loop.last %},{% endif +%}
{% endfor %}
{% endmacro %}

{% macro runs(log, name, ids) %}
-- One row per run asked for, and one for the last run of the (folded) name: its columns as a struct.
select logged
from {{ log }} as logged
where translate(name, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', 'abcdefghijklmnopqrstuvwxyz') = {{ name }}
    and verb <> 'export'
qualify run_id::varchar in {{ ids }} or row_number() over (order by finished_at desc) = 1
order by finished_at desc
{% endmacro %}

{% macro has_run(log, run_id) %}
-- One row: whether the log has this run.
select count(*) > 0 from {{ log }} where run_id = {{ run_id }}
{% endmacro %}

{% macro early_runs(log) %}
-- One row per run of format 1 or 2 that wrote tables, earliest first.
select run_id::varchar, name, verb, row_counts
from {{ log }}
where
    format_version <= 2
    and status = 'done'
    and not list_contains(notes, 'Nothing has changed, so nothing was published.')
order by finished_at asc
{% endmacro %}
