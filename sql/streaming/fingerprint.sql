{% from 'streaming/macros.sql' import digest %}
-- One row: what changes when any row of a look-up does.
select count(*), sum({{ digest(source.types) }}) from {{ source.relation }}
