{# Rows with one more key's bits. The join is on one number, or the optimizer may join on a part. #}
{% macro narrowed(rows, key) -%}
(
    select held.* replace (held.bits & words.bits as bits)
    from {{ rows }} as held
    inner join {{ words }} as words
        on (words.key::bigint << 32) + words.word = (held.{{ key | name }}::bigint << 32) + held.word
    where held.bits & words.bits <> 0
)
{%- endmacro %}
{% macro started(sizes) -%}
(
    select id, word, bits, keys[3] as third, keys[4] as fourth
    from {{ sets }}
    inner join pairs on pairs.first = keys[1] and pairs.second = coalesce(keys[2], keys[1])
    where len(keys) {{ sizes | safe }}
)
{%- endmacro %}
{% set rarest %}(
    select first, second, word, bits
    from (select distinct keys[1] as first, coalesce(keys[2], keys[1]) as second from {{ sets }})
    inner join {{ words }} on key = first
){% endset %}
{% set rest %}(
    select *
    from {{ narrowed(narrowed(started('> 4'), 'third'), 'fourth') }}
    inner join (select id, len(keys) - 4 as left_over, unnest(keys[5:]) as key from {{ sets }}) using (id)
){% endset %}
-- One row per set of keys and run of 64 baskets in which some basket holds them all. A set lists
-- its rarest keys first. Its first two, which many sets share, rule out most words.
with pairs as materialized {{ narrowed(rarest, 'second') }}

select id, word, bits from {{ started('<= 2') }}
union all
select id, word, bits from {{ narrowed(started('= 3'), 'third') }}
union all
select id, word, bits from {{ narrowed(narrowed(started('= 4'), 'third'), 'fourth') }}
union all
select id, word, bit_and(bits) as bits
from {{ narrowed(rest, 'key') }}
group by id, word
having count(*) = any_value(left_over) and bit_and(bits) <> 0
