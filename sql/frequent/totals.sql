{% from 'frequent/macros.sql' import as_uuid %}

{% macro summed(sets, values, customers) %}
-- One row per itemset, with totals over the baskets that hold it.
select
    {{ as_uuid('fingerprint' | name) }} as itemset_id,
{% if values %}
    coalesce(value, 0)::double as value,
    coalesce(basket_value, 0)::double as basket_value,
{% endif %}
{% if customers %}
    coalesce(customer_count, 0) as customer_count,
{% endif %}
from {{ sets }}
{% if values %}
left join (select id, sum(value) as value, sum(basket_value) as basket_value from {{ values }} group by id) using (id)
{% endif %}
{% if customers %}
left join (select id, count(*) as customer_count from {{ customers }} group by id) using (id)
{% endif %}
{% endmacro %}

{% macro wanted(itemsets, items) %}
-- One row per itemset that a table shows: the wanted ones, and every frequent item.
select fingerprint, codes from {{ itemsets }} where is_wanted and len(codes) > 1
union all
select fingerprint, [code] from {{ items }} where count is not null
{% endmacro %}

{% macro item_lines(value, lines, vocabulary) %}
-- One row per basket and item that may be frequent. Sums are decimal, so that they do not depend
-- on the order of the rows.
select rank as key, basket, {% if value %}sum(value::decimal(38, 9)){% else %}null{% endif %} as value
from {{ lines }}
where rank <= {{ vocabulary.row_count }}
group by rank, basket
{% endmacro %}

{% macro baskets(covers, sets, item_lines) %}
-- One row per set and basket that holds it. A set's baskets are among those of its rarest item.
select id, basket
from {{ covers }} as held
inner join (select id, keys[1] as key from {{ sets }}) using (id)
inner join (select key, basket, basket >> 6 as word from {{ item_lines }}) using (key, word)
where (bits >> (basket & 63)::ubigint) & 1 = 1
{% endmacro %}

{% macro values(baskets, sets, item_lines, carried, value) %}
-- Two rows per set: the value of its own items in the baskets that hold it, and their whole value.
select id, sum(value) as value, null as basket_value
from {{ baskets }} as baskets
inner join (select id, unnest(keys) as key from {{ sets }}) as members using (id)
inner join {{ item_lines }} as item_lines  -- On one number, or the optimizer may join on a part of it first.
    on (item_lines.key::bigint << 32) + item_lines.basket = (members.key::bigint << 32) + baskets.basket
group by id
union all
select id, null, sum(value)
from {{ baskets }}
inner join (select basket, sum({{ value }}::decimal(38, 9)) as value from {{ carried }} group by basket)
    using (basket)
group by id
{% endmacro %}

{% macro visits(baskets, customer, carried) %}
-- One row per set, basket that holds it, and customer of that basket.
select id, customer
from {{ baskets }}
inner join (select distinct basket, {{ customer }} as customer from {{ carried }}) using (basket)
{% endmacro %}

{% macro customers(visits) %}
-- One row per set and customer.
select distinct id, customer from {{ visits }} where customer is not null
{% endmacro %}

{% macro in_parts(parts, lines) %}
-- One row per line, with its part. The 64 baskets of a bitmap's word stay together. In this order,
-- a scan for one part skips the others.
select *, ((basket >> 6) % {{ parts }})::integer as part from {{ lines }} order by part asc
{% endmacro %}

{% macro part(lines, part) %}
-- One row per line of one part.
select * from {{ lines }} where part = {{ part }}
{% endmacro %}
