{% from 'frequent/macros.sql' import look_up %}
{% from 'association/macros.sql' import passes %}
-- The itemsets by size, and by how many of their items would make a passing antecedent alone.
select
    size,
    len(list_filter(
        {{ look_up('count_of') }},
        lambda alone: {{ passes('count', 'alone', confidence, wide) }}
    )) as rare,
    count(*)
from {{ sets }}
cross join {{ dictionary }}
where size >= {{ min_size }} and is_wanted
group by size, rare
