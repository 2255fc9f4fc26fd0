{% from 'frequent/apriori/levels.sql' import merged_codes %}
{% from 'frequent/macros.sql' import per_segment %}

{% macro occurring(lines, baskets) %}
-- One row per basket and pair of its items.
select rarer, other
from (select rank as rarer, unnest(ranks) as other from {{ lines }} inner join {{ baskets }} using (basket))
where rarer > other
{% endmacro %}

{% macro counted(occurring, items, vocabulary, min_counts) %}
{% set base = vocabulary.row_count + 1 %}
-- One row per frequent pair. Only the pairs that occur are ever stored, each under one number.
with counts as (
    select rarer::{% if base < 46000 %}integer{% else %}bigint{% endif %} * {{ base }} + other as pair, count(*) as count
    from {{ occurring }}
    group by pair
    having count(*) >= {{ min_counts | min }}
)

select
    row_number() over () as id,
    low.id as parent_id,
    low.segment,
    high.last_item,
    high.last_code,
    {{ merged_codes(1) }},
    xor(low.fingerprint, high.fingerprint) as fingerprint,
    low.count as parent_count,
    counts.count
from counts
inner join {{ items }} as low on low.id = pair // {{ base }}
inner join (select * exclude (segment) from {{ items }}) as high on high.id = pair % {{ base }}
where counts.count >= {{ per_segment(min_counts) }}
{% endmacro %}

{% macro allowed(pairs, goal) %}
-- One row per pair whose items may be together. Pruning then rules out the supersets of the rest.
select pairs.*
from {{ pairs }} as pairs
inner join {{ goal.vocabulary }} on rank = parent_id
where
    last_item >= reach
{% if goal.conflicts %}
    and not exists (select 1 from {{ goal.conflicts }} as conflicts where conflicts.rank = parent_id and other = last_item)
{% endif %}
{% endmacro %}

{% macro parents(pairs, candidates) %}
-- One row per pair that is the parent of a candidate.
select *, false as is_perfect from {{ pairs }} where id in (select parent_id from {{ candidates }} where not is_perfect)
{% endmacro %}
