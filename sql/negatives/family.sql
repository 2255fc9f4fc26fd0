{% from 'frequent/macros.sql' import look_up %}
-- One row per itemset, positive or negative. A negative one is wanted if it names an item of
-- each required flag.
select codes, count, false as is_wanted from {{ positive }}
{% for level in levels %}
union all
select
    codes::integer[],
    count,
    list_aggregate({{ look_up('flags_of') }}, 'bit_or') & {{ required }} = {{ required }}
from (select literals as codes, count from {{ level }})
cross join {{ dictionary }}
{% endfor %}
