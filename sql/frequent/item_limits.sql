{% from 'frequent/macros.sql' import per_segment %}
-- One row per item: its segment's threshold, and the first rank that is not too common for it.
select own.rank, {{ per_segment(thresholds) }} as min_count, {% if ratio %}common.rank{% else %}1{% endif %} as reach
from {{ vocabulary }} as own
{% if ratio %}
asof inner join (select line_count, min(rank) as rank from {{ vocabulary }} group by line_count) as common
    on own.line_count::hugeint * {{ ratio.denominator }} >= common.line_count::hugeint * {{ ratio.numerator }}
{% endif %}
