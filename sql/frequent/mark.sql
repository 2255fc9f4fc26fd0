{% from 'frequent/macros.sql' import look_up %}
-- One row per itemset that meets any support ratio. It is wanted if it holds an item of each
-- required flag; the others are there as the sides of rules.
select
    codes,
    count,
    segment_of[codes[1]] as segment,
    {% if required %}list_aggregate({{ look_up('flags_of') }}, 'bit_or'){% else %}0{% endif %} as flags_held,
    flags_held & {{ required }} = {{ required }} as is_wanted
from {{ itemsets }}
cross join (
    select
        list(segment order by code asc) as segment_of,
        list(flags order by code asc) as flags_of,
        list(line_count order by code asc) as count_of
    from {{ vocabulary }}
)
{% if ratio %}
where
    list_min({{ look_up('count_of') }})::hugeint * {{ ratio.denominator }}
    >= list_max({{ look_up('count_of') }})::hugeint * {{ ratio.numerator }}
{% endif %}
