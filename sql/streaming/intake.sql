{% from 'catalog/objects.sql' import listed %}
{% from 'streaming/macros.sql' import digest, key_text %}
{# The source's lines, on their way into the stream. #}

{# No row, in the columns that a source's lines have. #}
{% macro no_lines(lines) %}
select basket as key_1, * exclude (basket, basket_key) from {{ lines }} limit 0
{% endmacro %}

{# One row per row of the source, even one that does not count: its batch and its basket's key. #}
{% macro every_row(keys, batch, type, source) %}
select
{% for key in keys %}
    {{ key | name }} as {{ ('key_' ~ loop.index) | name }},
{% endfor %}
{% if source.is_text and keys %}
    -- An export may give the batch on one line of each order.
    try_cast(coalesce({{ batch }}, min({{ batch }}) over (partition by {{ listed(keys) }})) as {{ type | safe }}) as batch
{% else %}
    try_cast({{ batch }} as {{ type | safe }}) as batch
{% endif %}
from {{ source.relation }}
{% endmacro %}

{# The same rows, with some columns in wider types. #}
{% macro widened(types, rows) %}
select * replace (
{% for column, type in types.items() %}
    {{ column | name }}::{{ type | safe }} as {{ column | name }}{% if not loop.last %},{% endif %}

{% endfor %}
)
from {{ rows }}
{% endmacro %}

{% macro incoming(types, batch, lines) %}
-- One row per line of the source. An ENUM becomes text, since later batches bring other values.
select
{% for column, type in types.items() if column in ('item', 'label') or column.startswith(('key_', 'carried_')) %}
    {{ column | name }}{% if type.startswith('ENUM') %}::varchar{% endif %} as {{ ('batch' if column == batch else column) | name }},
{% endfor %}
from {{ lines }}
{% endmacro %}

{% macro seen(incoming) %}
-- One row per batch in the source. A sum ignores the order of the lines, and none cancels another.
{% if incoming.basket_keys %}
select batch, count(*) as line_count, sum({{ digest(dict(incoming.keys, **incoming.values)) }}) as fingerprint
from {{ incoming.lines }}
{% else %}
-- A row's number moves when other batches come and go, so a basket is known by its lines alone.
select batch, sum(line_count)::bigint as line_count, sum(hash(fingerprint)) as fingerprint
from (
    select batch, count(*) as line_count, sum({{ digest(incoming.values) }}) as fingerprint
    from {{ incoming.lines }}
    group by batch, {{ listed(incoming.keys) }}
)
{% endif %}
group by batch
having batch is not null
{% endmacro %}

{% macro taken(incoming, plan) %}
-- One row per line that the source has of the batches that are new or changed.
select
    (dense_rank() over (partition by batch order by {{ listed(incoming.keys) }}) - 1)::integer as basket,
    batch,
    {{ listed(incoming.values) }},
    {{ key_text(incoming.basket_keys) }} as basket_key
from {{ incoming.lines }}
where batch in (select batch from {{ plan }} where is_taken)
{% endmacro %}

{% macro merged(incoming, plan, stored, taken, segments) %}
-- One row per line of the batches that are new or changed. A merged batch has its stored lines, and
-- those of the source that are not among them.
{% set columns = listed(['batch'] + (incoming.values | list) + ['basket_key']) %}
with merged as (select batch from {{ plan }} where is_merged),

old as (select {{ columns }} from {{ stored }} semi join merged using (batch)),

added as (
    select {{ columns }} from {{ taken }} semi join merged using (batch)
    except all
    select * from old
)

select * from {{ taken }} anti join merged using (batch)
union all
select (dense_rank() over (partition by batch order by {{ listed(['basket_key'] + segments) }}) - 1)::integer, *
from (select * from old union all select * from added)
{% endmacro %}
