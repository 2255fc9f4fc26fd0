{# How wide the baskets are, and what they most often hold. #}
{% from 'inputs/macros.sql' import item_text %}

{% macro counted(lines, every, wide) %}
-- One row per width, with its baskets, and those of them that are in a sample of one in `every`.
-- Counting a basket's distinct items is slow. So outside the sample, a basket's width is taken to
-- be its number of lines, unless it could be the widest or a very wide one.
{% if every > 1 %}
with lengths as materialized (select basket, count(*) as length from {{ lines }} group by basket),

longest as (
    select least(count(distinct rank), {{ wide }}) as width
    from {{ lines }}
    where basket = (select arg_max(basket, length) from lengths)
),

judged as materialized (
    select *, hash(basket) % {{ every }} = 0 or length >= (from longest) as is_counted from lengths
)
{% endif %}

select width, count(*) as baskets, count(*) filter (where hash(basket) % {{ every }} = 0) as sampled
from (
    select basket, count(distinct rank) as width
    from {{ lines }}{% if every > 1 %} inner join (select basket from judged where is_counted) using (basket){% endif +%}
    group by basket
    {% if every > 1 %}union all select basket, length from judged where not is_counted{% endif +%}
)
group by width
{% endmacro %}

{% macro totals(widths) %}
-- One row per width, from the narrowest.
select width, sum(baskets)::bigint, sum(sampled)::bigint from {{ widths }} group by width order by width asc
{% endmacro %}

{% macro most_common(baskets, counts, most) %}
-- One row per item among the most common of those counted: its label, its count, and the last rank
-- with enough lines to beat that.
select
    {% if baskets.labels %}label{% else %}{{ item_text('item' | name, baskets.item_type) }}{% endif %},
    common.count,
    (select max(rank) from {{ baskets.items }} where line_count > common.count)
from (
    select rank, sum(held)::bigint as count
    from {{ counts }}
    group by rank
    order by count desc, rank asc
    limit {{ most }}
) as common
inner join {{ baskets.labels or baskets.items }} using (rank)
order by common.count desc, rank asc
{% endmacro %}
