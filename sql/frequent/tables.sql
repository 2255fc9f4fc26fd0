{% from 'frequent/macros.sql' import as_uuid, per_segment %}
{% from 'inputs/macros.sql' import item_text %}

{% macro dictionary(baskets, segments, singles, vocabulary) %}
{% set text = item_text('item' | name, baskets.item_type) %}
-- One row per code. The count is NULL for an item that proved infrequent.
select
    code, rank, item, segment, flags,
    {% if segments %}basket_count{% else %}{{ baskets.count }}::bigint as basket_count{% endif %},
    {% if baskets.labels %}label{% else %}{{ text }} as label{% endif %},
    unhex(md5({% if segments %}seed || {% endif %}{{ text }}))::bit::uhugeint as fingerprint,
    count
from {{ vocabulary }}
{% if segments %}
inner join {{ segments.table }} using (segment)
{% endif %}
{% if baskets.labels %}
inner join (select rank, label from {{ baskets.labels }}) using (rank)
{% endif %}
left join {{ singles }} using (code)
{% endmacro %}

{% macro dictionary_lists(rows) %}
{% set columns = ['rank', 'item', 'label', 'fingerprint', 'count', 'segment', 'basket_count', 'flags'] %}
-- One row. Element c of each list belongs to the item whose code is c. One sort serves them all.
select
{% for column in columns %}
    list_select({{ column | name }}, by_code) as {{ (column + '_of') | name }},
{% endfor %}
from (
    select
        list_grade_up(list(code), 'asc') as by_code,
{% for column in columns %}
        list({{ column | name }}) as {{ column | name }},
{% endfor %}
    from {{ rows }}
)
{% endmacro %}

{% macro undescribed(itemsets, baskets) %}
-- One row per frequent itemset, where each item is its own code.
select codes::{{ baskets.item_type | safe }}[] as items, count, 1 as segment, {{ baskets.count }} as basket_count, true as is_wanted
from {{ itemsets }}
{% endmacro %}

{% macro items(dictionary) %}
-- One row per frequent item.
select
    segment, item, label, count,
    count::double / basket_count as support,
    {{ as_uuid('fingerprint' | name) }} as itemset_id
from {{ dictionary }}
where count is not null
order by segment asc, count desc, code asc
{% endmacro %}

{% macro itemsets(plain, itemsets, min_size) %}
-- One row per wanted itemset of the sizes asked for.
select
    segment,
    items,
    len(items)::integer as size,
    count,
    count::double / basket_count as support,
{% if not plain %}
    {{ as_uuid('fingerprint' | name) }} as itemset_id,
    label,
    count::double / commonest as all_confidence,
    rarest::double / commonest as support_ratio,
{% endif %}
from {{ itemsets }}
where is_wanted{% if min_size %} and len(items) >= {{ min_size }}{% endif %}
{% endmacro %}

{% macro segments(thresholds, segments) %}
-- One row per segment.
select segment, basket_count, {{ per_segment(thresholds) }} as min_count from {{ segments }}
{% endmacro %}
