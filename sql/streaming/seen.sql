{% set values %}{% for column in columns if column.parts[0] != 'batch' %}{% if not loop.first %}, {% endif %}{{ column }}{% endfor %}{% endset %}
{% set key %}{% for column in keys %}{% if not loop.first %}, {% endif %}{{ column }}{% endfor %}{% endset %}
-- One row per batch in the source. A sum ignores the order of the lines, and none cancels another.
-- The outer hash mixes what the inner one only combines.
{% if by_row %}
-- A row's number moves when other batches come and go, so a basket is known by its lines alone.
select batch, sum(line_count)::bigint as line_count, sum(hash(fingerprint)) as fingerprint
from (
    select batch, count(*) as line_count, sum(hash(hash({{ values }}))) as fingerprint
    from {{ incoming }}
    group by batch, {{ key }}
)
{% else %}
select batch, count(*) as line_count, sum(hash(hash({{ key }}, {{ values }}))) as fingerprint
from {{ incoming }}
{% endif %}
group by batch
having batch is not null
