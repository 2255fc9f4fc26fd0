{% from 'frequent/macros.sql' import look_up %}
-- One row per frequent itemset. Its fingerprint is the XOR of its items', so that a subset's
-- follows from it by arithmetic.
select
    list_aggregate({{ look_up('fingerprint_of') }}, 'bit_xor') as fingerprint,
    codes,
    {{ look_up('item_of') }} as items,
    list_aggregate({{ look_up('label_of') }}, 'string_agg', ', ') as label,
    count,
    list_min({{ look_up('count_of') }}) as rarest,
    list_max({{ look_up('count_of') }}) as commonest
from {{ itemsets }}
cross join {{ dictionary }}
