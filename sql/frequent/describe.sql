{% from 'frequent/macros.sql' import look_up %}
-- One row per frequent itemset. Its fingerprint is the XOR of its items', so that a subset's
-- follows from it by arithmetic.
select
{% if numbered %}
    id,
    len(codes)::tinyint as size,
{% endif %}
    list_aggregate({{ look_up('fingerprint_of') }}, 'bit_xor') as fingerprint,
    codes,
{% if absent_after %}
    list_select(item_of, list_filter(codes, lambda code: code <= {{ absent_after }})) as items,
    list_select(item_of, list_filter(codes, lambda code: code > {{ absent_after }})) as absent,
{% else %}
    {{ look_up('item_of') }} as items,
{% endif %}
    list_aggregate({{ look_up('label_of') }}, 'string_agg', ', ') as label,
    count,
    list_min({{ look_up('count_of') }}) as rarest,
    list_max({{ look_up('count_of') }}) as commonest,
    segment_of[codes[1]] as segment,
    basket_count_of[codes[1]] as basket_count,
{% if marked %}
    is_wanted
{% elif required %}
    list_aggregate({{ look_up('flags_of') }}, 'bit_or') & {{ required }} = {{ required }} as is_wanted
{% else %}
    true as is_wanted
{% endif %}
from {{ itemsets }}
cross join {{ dictionary }}
