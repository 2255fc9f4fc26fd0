{% from 'frequent/macros.sql' import per_segment %}

{% macro single_items(itemsets) %}
-- One row per frequent item.
select codes[1] as code, count from {{ itemsets }} where len(codes) = 1
{% endmacro %}

{% macro frequent_items(counts, vocabulary, min_counts) %}
-- One row per frequent item, where the itemsets lack some of those or of their baskets.
select code, sum(held)::bigint as count
from {{ counts }}
inner join {{ vocabulary }} using (rank)
group by code, segment
having count >= {{ per_segment(min_counts) }}
{% endmacro %}

{% macro highest_counts(vocabulary) %}
-- One row per segment, with a count that none of its itemsets passes.
select segment, max(line_count) from {{ vocabulary }} group by segment
{% endmacro %}
