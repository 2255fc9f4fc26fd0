{# From patterns to the sets of frequent/covers.sql, and from their bitmaps to rows. #}

{% macro unflagged(lines, nodes) %}
-- One row per line whose item has no flag.
select * from {{ lines }} where rank not in (select node from {{ nodes }} where flags <> 0)
{% endmacro %}

{% macro rarities(words, known) %}
-- One row per item of the patterns, with the number of baskets that hold it.
select segment, item, key, coalesce(basket_count, 0) as basket_count
from {{ known }}
left join (select key, sum(bit_count(bits))::bigint as basket_count from {{ words }} group by key) using (key)
{% endmacro %}

{% macro commonest_first(rules) %}
-- One row per pattern, with its place by the count that it was mined with.
select row_number() over (order by count desc) - 1 as place, rule, segment, antecedent, consequent
from {{ rules }}
{% endmacro %}

{% macro sets(rules, first, end, rarities, with_antecedents) %}
-- One row per set to cover. All the items of rule r are the set 2r, and its antecedent is 2r + 1.
with batch as (
    select * from {{ rules }} where place >= {{ first }} and place < {{ end }}
)

select id, list(key order by basket_count asc, key asc) as keys
from (
    select 2 * rule as id, segment, unnest(antecedent || consequent) as item from batch
{% if with_antecedents %}
    union all
    select 2 * rule + 1, segment, unnest(antecedent) from batch
{% endif %}
)
inner join {{ rarities }} using (segment, item)
group by id
{% endmacro %}

{% macro words(covers, consequent) %}
-- One row per pattern, run of 64 baskets and kind of match. A rule's cover lies within its
-- antecedent's, so their XOR is the baskets with the antecedent alone.
with covers as {{ covers }}

{% if consequent != 'absent' %}
select id // 2 as rule, true as has_consequent, word, bits from covers where id % 2 = 0
{% endif %}
{% if consequent == 'either' %}
union all
{% endif %}
{% if consequent != 'present' %}
select id // 2 as rule, false as has_consequent, word, bit_xor(bits) as bits
from covers
group by rule, word
having bit_xor(covers.bits) <> 0
{% endif %}
{% endmacro %}

{% macro row_count(words) %}
select coalesce(sum(bit_count(bits)), 0)::bigint from {{ words }}
{% endmacro %}

{% macro spelled_out(words) %}
-- One row per bit that is set. Each round reads a word's lowest bit, and the next one clears it.
with recursive rounds as (
    select rule, has_consequent, word, bits from {{ words }}
    union all
    select rule, has_consequent, word, bits & (bits - 1::ubigint)
    from rounds
    where bits & (bits - 1::ubigint) <> 0
)

select rule, (64 * word + bit_count(xor(bits, bits - 1::ubigint)) - 1)::integer as basket, has_consequent
from rounds
{% endmacro %}
