{% from 'frequent/apriori/macros.sql' import bucket, extended, pairs_in, place %}
-- One row per frequent pair. Only the pairs that occur are ever stored, each under one number.
{% set base = vocabulary.row_count + 1 %}
with counts as (
    select rarer::{{ pair_type }} * {{ base }} + other as pair, count(*) as count
    from {{ pairs_in(lines, baskets, buckets and levels[0]) }}
{% if buckets %}
    where {{ bucket(bucket_count) }} in (select bucket from {{ buckets }})
{% endif %}
    group by pair
    having count(*) >= {{ min_count }}
)

select
    {{ extended(1, vocabulary) }},
    counts.count,
    {{ place(join, 'counts.count' | safe, 'high.item' | safe) }} as place,
    counts.count = low.count as is_free
from counts
inner join {{ levels[0] }} as low on low.item = pair // {{ base }}
inner join {{ levels[0] }} as high on high.item = pair % {{ base }}
