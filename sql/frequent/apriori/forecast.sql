{% from 'frequent/macros.sql' import per_segment %}

{% macro candidates(level, min_counts) %}
-- One row: the candidates that the join would form, and their parents' counts in all.
select
    coalesce(sum(members * (members - 1) // 2), 0),
    coalesce(sum(total * (members - 1) // 2), 0)
from (
    select count(*) as members, sum(count) as total
    from {{ level }}
    where count >= {{ per_segment(min_counts) }}
    group by parent_id
)
{% endmacro %}

{% macro widest_repeat(baskets, items, min_counts) %}
-- One row per segment: its widest basket that recurs often enough for all its subsets to be frequent.
select segment, max(width), 1
from (select width, any_value(ranks[1]) as id, count(*) as times from {{ baskets }} group by width, fingerprint)
inner join {{ items }} using (id)
where times >= {{ per_segment(min_counts) }}
group by segment
{% endmacro %}

{% macro sure_extensions(level, min_counts) %}
-- One row per segment and number of sure extensions, with the parents that have that many.
-- An item costs a parent the baskets that lack it. While the costs add up to no more than the
-- parent can spare, every combination of those items with the parent is frequent.
with costs as (
    select
        segment,
        parent_id,
        parent_count - {{ per_segment(min_counts) }} as spare,
        sum(parent_count - count) over (
            partition by parent_id order by count desc rows unbounded preceding
        ) as cost
    from {{ level }}
    where count >= {{ per_segment(min_counts) }}
)

select segment, extensions, count(*)
from (select segment, count(*) as extensions from costs where cost <= spare group by segment, parent_id)
group by segment, extensions
{% endmacro %}
