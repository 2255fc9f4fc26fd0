{% from 'streaming/macros.sql' import digest, listed %}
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
