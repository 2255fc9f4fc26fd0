{% from 'frequent/apriori/macros.sql' import bucket, pairs_in %}
-- One row per frequent bucket: its pairs, together, reach the threshold.
select {{ bucket(bucket_count) }} as bucket
from {{ pairs_in(lines, baskets, levels[0]) }}
group by bucket
having count(*) >= {{ min_count }}
