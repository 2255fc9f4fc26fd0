{% from 'frequent/macros.sql' import per_segment %}
{# Sorting the baskets into groups and cells: see baseline/strata.py. #}

{% macro described(widths, traits) %}
-- One row per basket.
{% if traits %}
select basket, segment, within, customer, coalesce(width, 0) as width
from {{ traits }}
left join {{ widths }} using (basket)
{% else %}
select basket, 1 as segment, 0 as within, 0 as customer, width from {{ widths }}
{% endif %}
{% endmacro %}

{% macro sizes(baskets) %}
-- One row per group and width.
select segment, within, width, count(*) as baskets from {{ baskets }} group by all
{% endmacro %}

{% macro overdispersed(sizes, item_counts, items, basket_counts) %}
-- One row per segment: whether its widths vary more than independent items would make them, which
-- is by the sum of p (1 - p). Both variances are times N².
with independent as (
    select segment, sum(held * ({{ per_segment(basket_counts) }} - held)) as variance
    from (
        select {% if not items %}1 as {% endif %}segment, sum(held) as held
        from {{ item_counts }}
        {% if items %}inner join {{ items }} using (rank){% endif +%}
        group by segment, rank
    )
    group by segment
)

select
    segment,
    {{ per_segment(basket_counts) }} * sum(baskets::hugeint * width * width)
    - sum(baskets * width) * sum(baskets * width) > any_value(variance) as by_width
from {{ sizes }}
left join independent using (segment)
group by segment
{% endmacro %}

{% macro with_neighbours(sizes) %}
-- One row per segment: whether more than a stray few of its baskets can be paired with one of an
-- item fewer, which is what a basket with an item is compared with.
with widths as (
    select segment, width, sum(baskets) as baskets from {{ sizes }} where width > 0 group by all
)

select segment, sum(least(own.baskets, coalesce(narrower.baskets, 0))) >= least(20, sum(own.baskets) / 10) as by_width
from widths as own
left join (select segment, width + 1 as width, baskets from widths) as narrower using (segment, width)
group by segment
{% endmacro %}

{% macro groups(sizes, by_width, has_widths) %}
-- One row per group, with the range of its cells: one for each width from 0 up, or just one if its
-- segment's baskets are compared whatever their width.
with groups as (
    select
        segment,
        within,
        coalesce(any_value(by_width) and {{ has_widths }}, false) as is_by_width,
        if(is_by_width, max(width), 0) as widest
    from {{ sizes }}
    left join {{ by_width }} using (segment)
    group by segment, within
)

select
    segment,
    within,
    is_by_width as by_width,
    (sum(widest + 1) over (order by segment asc, within asc) - 1)::integer as last_cell,
    last_cell - widest::integer as first_cell
from groups
{% endmacro %}

{% macro segments(groups) %}
-- One row per segment, with the range of its cells.
select segment, min(first_cell) as first_cell, max(last_cell) as last_cell, bool_or(by_width) as by_width
from {{ groups }}
group by segment
{% endmacro %}

{% macro overview(segments, sizes) %}
-- One row: whether any segment has several cells; and the segments whose widths differ, but are not used.
select
    bool_or(first_cell < last_cell),
    count(*) filter (not by_width and segment in (select segment from {{ sizes }} group by segment having min(width) < max(width)))
from {{ segments }}
{% endmacro %}

{% macro cells(baskets, groups) %}
-- One row per basket.
select basket, (first_cell + if(by_width, width, 0))::integer as cell, customer
from {{ baskets }}
inner join {{ groups }} using (segment, within)
{% endmacro %}

{% macro isolated(groups, sizes, few) %}
-- One row: the share of the baskets that are in a cell of only a few.
select sum(if(baskets < {{ few }}, baskets, 0)) / sum(baskets)
from (
    select sum(baskets) as baskets
    from {{ sizes }}
    inner join {{ groups }} using (segment, within)
    group by segment, within, if(by_width, width, 0)
)
{% endmacro %}

{% macro walk_ins(traits) %}
-- One row, if a customer has a tenth of the baskets, and twenty times as many as the usual one.
select any_value(customer_name), count(*) / sum(count(*)) over () as share
from {{ traits }}
group by customer
qualify share >= 0.1 and count(*) >= 20 * median(count(*)) over ()
order by share desc, customer asc
limit 1
{% endmacro %}

{% macro as_read(cells, traits) %}
-- The same rows as `cells`, with the baskets' numbers from before they were sorted by customer.
select old_number as basket, cell, cells.customer from {{ cells }} as cells inner join {{ traits }} using (basket)
{% endmacro %}
