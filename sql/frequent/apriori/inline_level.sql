{% from 'frequent/apriori/macros.sql' import place %}
-- One row per candidate, frequent or not: join, prune and count in one statement, for bitmaps
-- that fit in one word. A pruned candidate has no count.
with candidates as materialized {{ candidates }},

intersected as (
    select
        * exclude (parent_bits, item_bits),
        {% if pruned %}if(key in {{ pruned }}, null, parent_bits){% else %}parent_bits{% endif %} & item_bits as bits
    from candidates
)

select
    *,
    {{ place(join, 'count' | name, 'item' | name) }} as place,
    count = parent_count as is_free
from (select * exclude (is_free), if(is_free, parent_count, bit_count(bits)) as count from intersected)
