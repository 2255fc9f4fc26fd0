{# Counting given sets, whose items are texts, in a run's baskets. #}

{% macro keyed(sets, items, segments) %}
-- One row per set, with the ranks of those of its items that the baskets have, the rarest first.
with ranks as (
    select {% if segments %}seed{% else %}'[]'{% endif %} as segment, item::varchar as item, rank
    from {{ items }}
{% if segments %}
    inner join (select segment, seed from {{ segments.table }}) using (segment)
{% endif %}
)

select
    row_number() over () as id,
    segment,
    items,
    list_sort(list(rank) filter (rank is not null), 'desc') as keys,
    count(rank) = len(items) as is_stocked
from (select *, unnest(items) as item from {{ sets }})
left join ranks using (segment, item)
group by segment, items
{% endmacro %}

{% macro stocked(keyed) %}
-- One row per set whose items are all in the baskets.
select id, keys from {{ keyed }} where is_stocked
{% endmacro %}

{% macro lines(lines, sets) %}
-- One row per line of an item of those sets.
select basket, rank as key from {{ lines }} where rank in (select unnest(keys) from {{ sets }})
{% endmacro %}

{% macro counts(keyed, counts, scale, missing_is_unsold) %}
-- One row per set that could be counted.
select segment, items, (coalesce(count, 0){% if scale %} * {{ scale }}{% endif %})::bigint as count
from {{ keyed }}
left join (select id, sum(count) as count from {{ counts }} group by id) using (id)
where is_stocked or {{ missing_is_unsold }}
{% endmacro %}
