{% from 'frequent/macros.sql' import per_segment %}

{% macro lines(lines, last) %}
-- One row per basket and item that may be frequent.
select distinct basket, rank from {{ lines }} where rank <= {{ last }}
{% endmacro %}

{% macro baskets(lines) %}
-- One row per basket. Sorting by `common_items`, a bit for each, brings like baskets together.
select
    basket,
    list(rank) as ranks,
    count(*) as width,
    bit_or(if(rank <= 63, 1::ubigint << (64 - rank)::ubigint, 0)) as common_items,
    min(rank) filter (where rank > 63) as next_item,
    bit_xor(hash(rank)) as fingerprint
from {{ lines }}
group by basket
{% endmacro %}

{% macro totals(baskets) %}
-- One row: the pairs that the baskets hold in all, and their mean width.
select coalesce(sum(width * (width - 1) // 2), 0), coalesce(avg(width), 0) from {{ baskets }}
{% endmacro %}

{% macro item_covers(lines, baskets, items, min_counts, word_bits) %}
-- One row per word of a frequent item's cover. A basket of one item can hold no candidate, and is
-- left out. Sorting puts like baskets in one word, so that fewer words have a bit set.
with numbered as (
    select basket, (row_number() over (order by common_items, next_item, fingerprint) - 1)::integer as number
    from {{ baskets }}
    where width > 1
)

select
    rank as id,
    number // {{ word_bits }} as word,
{% if word_bits < 128 %}
    bit_or(1::hugeint << number % {{ word_bits }}) as bits
{% else %}
    bitstring_agg(number % {{ word_bits }}, 0, {{ word_bits - 1 }}) as bits
{% endif %}
from {{ lines }}
inner join numbered using (basket)
where rank in (select id from {{ items }} where count >= {{ per_segment(min_counts) }})
group by rank, word
{% endmacro %}

{% macro numbered(candidates) %}
select rowid as id, * from {{ candidates }}
{% endmacro %}
