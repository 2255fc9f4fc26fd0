-- One row per width, with its baskets, and those of them that are in the sample.
-- Telling a basket's items from its lines is dear. So outside the sample, a basket has its lines
-- for a width, unless it could be the widest or a very wide one.
{% if every == 1 %}
select width, count(*) as baskets, count(*) as sampled
from (select count(distinct rank) as width from {{ lines }} group by basket)
group by width
{% else %}
with lengths as materialized (select basket, count(*) as length from {{ lines }} group by basket),

longest as (
    select least(count(distinct rank), {{ very_wide }}) as width
    from {{ lines }}
    where basket = (select arg_max(basket, length) from lengths)
),

measured as materialized (
    select basket, length, hash(basket) % {{ every }} = 0 as is_sampled, length >= (from longest) as is_long
    from lengths
)

select width, count(*) as baskets, count(*) filter (where is_sampled) as sampled
from (
    select count(distinct rank) as width, is_sampled
    from {{ lines }}
    inner join (select basket, is_sampled from measured where is_sampled or is_long) using (basket)
    group by basket, is_sampled
    union all
    select length, false from measured where not (is_sampled or is_long)
)
group by width
{% endif %}
