{% macro hashed(occurring, items, number) %}
-- One row per pair of frequent items in a basket, with its bucket. The pairs are numbered from 0,
-- and go round the buckets, so the commonest ones never share a bucket.
with places as (select id, row_number() over (order by id asc) - 1 as place from {{ items }})

select rarer, other, (high.place * (high.place - 1) // 2 + low.place) % {{ number }} as bucket
from {{ occurring }}
inner join places as high on high.id = rarer
inner join places as low on low.id = other
{% endmacro %}

{% macro frequent_buckets(hashed, min_count) %}
-- One row per bucket whose pairs, together, reach the threshold.
select bucket from {{ hashed }} group by bucket having count(*) >= {{ min_count }}
{% endmacro %}

{% macro in_buckets(hashed, buckets) %}
select rarer, other from {{ hashed }} semi join {{ buckets }} using (bucket)
{% endmacro %}

{% macro pairs_left(buckets, number, pairs) %}
-- One row: how many pairs of frequent items fall in these buckets.
select coalesce(sum(({{ pairs }} - bucket + {{ number - 1 }}) // {{ number }}), 0) from {{ buckets }}
{% endmacro %}
