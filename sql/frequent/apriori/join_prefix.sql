{% from 'frequent/apriori/macros.sql' import extended %}
-- One row per candidate from two frequent itemsets that differ only in their last item.
-- A free item is in every basket of the prefix: a candidate that adds it needs no counting.
select
    {{ extended(levels | length, vocabulary) }},
{% if inline %}
    if(high.is_free, null, low.bits) as parent_bits,
    if(high.is_free, null, high.bits) as item_bits,
{% endif %}
    high.is_free
from {{ levels[-1] }} as low
inner join {{ levels[-1] }} as high on low.parent_id = high.parent_id and low.place < high.place
where low.count >= {{ min_count }} and high.count >= {{ min_count }}
{% if condensed %}
    and not high.is_free
{% endif %}
