{% from 'streaming/macros.sql' import digest, is_among, key_text, listed %}
-- One row per batch among `names`: its lines that are stored alone, in the source alone, and in both.
-- Without keys, whole baskets are matched by what they hold.
with batches as (select batch from {{ known }} where {{ is_among(names) }}),

units as (
{% for lines, basket, key in [(stored, ['basket'], 'basket_key' | name), (incoming.lines, incoming.keys, key_text(incoming.basket_keys))] %}
    select
        batch, {{ loop.first }} as is_old,
    {% if has_keys %}
        ({{ key }}, {{ digest(incoming.values) }}) as unit, 1 as line_count
    {% else %}
        sum({{ digest(incoming.values) }}) as unit, count(*) as line_count
    {% endif %}
    from {{ lines }}
    semi join batches using (batch)
    {% if not has_keys %}group by batch, {{ listed(basket) }}{% endif %}

    {% if loop.first %}union all{% endif %}

{% endfor %}
)

select batch::varchar, sum(old - least(old, new)), sum(new - least(old, new)), sum(least(old, new))
from (
    select batch, sum(if(is_old, line_count, 0)) as old, sum(if(is_old, 0, line_count)) as new
    from units
    group by batch, unit
)
group by batch
