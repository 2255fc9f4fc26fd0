{% from 'frequent/macros.sql' import as_uuid %}
-- One row per itemset, with totals over the baskets that hold it. Sums are decimal, so that they
-- do not depend on the order of the rows.
{% set exact = 'decimal(38, 9)' | safe %}
with item_lines as materialized (
    select
        rank as key,
        basket,
        {% if value %}sum(value::{{ exact }}){% else %}null{% endif %} as value
    from {{ lines }}
    group by rank, basket
),

-- A set's baskets are among those of its rarest item.
baskets as materialized (
    select id, basket
    from {{ holders }} as held
    inner join (select id, keys[1] as key from {{ sets }}) using (id)
    inner join (select key, basket, basket >> 6 as word from item_lines) using (key, word)
    where (bits >> (basket & 63)::ubigint) & 1 = 1
)

select
    {{ as_uuid('fingerprint' | name) }} as itemset_id,
{% if value %}
    coalesce(own.value, 0)::double as value,
    coalesce(whole.value, 0)::double as basket_value,
{% endif %}
{% if customer %}
    coalesce(customer_count, 0) as customer_count,
{% endif %}
from {{ sets }}
{% if value %}
left join (
    select id, sum(value) as value
    from baskets
    inner join (select id, unnest(keys) as key from {{ sets }}) as members using (id)
    inner join item_lines  -- On one number, or the optimizer may join on a part of it first.
        on (item_lines.key::bigint << 32) + item_lines.basket = (members.key::bigint << 32) + baskets.basket
    group by id
) as own using (id)
left join (
    select id, sum(value) as value
    from baskets
    inner join (select basket, sum({{ value }}::{{ exact }}) as value from {{ carried }} group by basket)
        using (basket)
    group by id
) as whole using (id)
{% endif %}
{% if customer %}
left join (
    select id, count(distinct customer) as customer_count
    from baskets
    inner join (select distinct basket, {{ customer }} as customer from {{ carried }}) using (basket)
    group by id
) using (id)
{% endif %}
