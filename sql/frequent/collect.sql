{% from 'frequent/macros.sql' import per_segment %}

{% macro coded(counted, vocabulary) %}
-- One row per counted set, with its items' codes, and their ranks as keys.
select
    list_sort(list_transform(ranks, lambda rank: code_of[rank]), 'asc') as codes,
    list_sort(ranks, 'desc') as keys,
    count
from {{ counted }}
cross join (select list(code order by rank asc) as code_of from {{ vocabulary }})
{% endmacro %}

{# Gives each itemset its segment, which is that of any of its items. #}
{% macro with_segment(vocabulary) -%}
inner join (select code, segment from {{ vocabulary }}) on code = codes[1]
{%- endmacro %}

{% macro frequent(itemsets, vocabulary, min_counts) %}
-- One row per itemset that reaches its segment's threshold.
select itemsets.*
from {{ itemsets }} as itemsets
{{ with_segment(vocabulary) }}
where count >= {{ per_segment(min_counts) }}
{% endmacro %}

{% macro histogram(itemsets, vocabulary, min_size) %}
-- One row per segment and count, with its number of itemsets.
select segment, count, count(*)
from {{ itemsets }}
{{ with_segment(vocabulary) }}
where len(codes) >= {{ min_size }} and count is not null
group by segment, count
{% endmacro %}

{% macro sizes(itemsets) %}
-- One row per size, with its number of itemsets.
select len(codes), count(*) from {{ itemsets }} group by len(codes) order by len(codes) asc
{% endmacro %}

{% macro up_to(itemsets, max_size) %}
select codes, count from {{ itemsets }} where len(codes) <= {{ max_size }}
{% endmacro %}

{% macro as_baskets(sets, closed, vocabulary) %}
-- One row per itemset, numbered so that like ones are near. For closed sets, only a superset of
-- the same count matters, so there the count is part of each key.
select
    row_number() over (order by {% if closed %}count, {% endif %}keys) - 1 as id,
    codes,
    count,
{% if closed %}
    list_transform(keys, lambda key: count * {{ vocabulary.row_count + 1 }} + key) as keys
{% else %}
    keys
{% endif %}
from {{ sets }}
{% endmacro %}

{% macro lines(sets) %}
-- One row per set and key of it.
select id as basket, unnest(keys) as key from {{ sets }}
{% endmacro %}

{% macro without_supersets(sets, counts, max_size) %}
-- One row per itemset that no itemset but itself holds.
select codes, count
from {{ sets }}
where id in (select id from {{ counts }} where count = 1) and len(codes) <= {{ max_size }}
{% endmacro %}
