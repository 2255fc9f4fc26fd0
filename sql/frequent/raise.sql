{% from 'frequent/macros.sql' import per_segment %}
-- One row per itemset that reaches its segment's threshold.
select * from {{ itemsets }}
where count >= {% if marked %}{{ per_segment(thresholds) }}{% else %}{{ thresholds[0] }}{% endif %}
