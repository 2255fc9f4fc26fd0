{% from 'frequent/macros.sql' import per_segment %}
-- One row per group of baskets, with the range of its cells: one for each width from 0 up, or just
-- one if its segment's baskets are compared whatever their width.
with widths as (
    select segment, width, sum(baskets) as baskets from {{ sizes }} group by segment, width
),

{% if for_substitutes %}
-- A basket with an item is compared with one of an item fewer. More than a stray few must have one.
segments as (
    select segment, sum(least(own.baskets, coalesce(narrower.baskets, 0))) >= least(20, sum(own.baskets) / 10) as by_width
    from (select * from widths where width > 0) as own
    left join (select segment, width + 1 as width, baskets from widths where width > 0) as narrower
        using (segment, width)
    group by segment
),
{% else %}
-- Independent items would give the widths a variance of the sum of p (1 - p). Both are times N².
independent as (
    select segment, sum(held * ({{ per_segment(basket_counts) }} - held)) as variance
    from (
        select {% if not items %}1 as {% endif %}segment, sum(held) as held
        from {{ item_counts }}
        {% if items %}inner join {{ items }} using (rank){% endif %}

        group by segment, rank
    )
    group by segment
),

segments as (
    select
        segment,
        {{ per_segment(basket_counts) }} * sum(baskets * width * width)
        - sum(baskets * width) * sum(baskets * width) > any_value(variance) as by_width
    from widths
    left join independent using (segment)
    group by segment
),
{% endif %}

groups as (
    select
        segment,
        within,
        coalesce(any_value(by_width) and {{ has_widths }}, false) as is_by_width,
        if(is_by_width, max(width), 0) as widest
    from {{ sizes }}
    left join segments using (segment)
    group by segment, within
)

select
    segment,
    within,
    is_by_width as by_width,
    (sum(widest + 1) over (order by segment asc, within asc) - 1)::integer as last_cell,
    last_cell - widest::integer as first_cell
from groups
