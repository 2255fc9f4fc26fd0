{# The baskets as bits, in the order of their cells, so that a word of 64 lies within one cell. #}

{% macro distinct(lines) %}
select distinct basket, key from {{ lines }}
{% endmacro %}

{% macro widths(lines, terms) %}
-- One row per basket with a line.
select basket, count(terms.key)::integer as width
from {{ lines }} as lines
left join {{ terms }} as terms on terms.rank = lines.key and terms.key = terms.rank
group by basket
{% endmacro %}

{% macro product_counts(lines, terms) %}
-- One row per product, with the baskets that hold it.
select key as rank, count(*) as held
from {{ lines }}
where key in (select key from {{ terms }} where key = rank)
group by key
{% endmacro %}

{% macro places(cells) %}
-- One row per basket, with the number of its bit. Each cell starts a new word.
with starts as (
    select cell, 64 * (sum((count(*) + 63) // 64) over (order by cell asc) - (count(*) + 63) // 64) as start
    from {{ cells }}
    group by cell
)

select basket, (start + row_number() over (partition by cell) - 1)::integer as place, cell, customer
from {{ cells }}
inner join starts using (cell)
{% endmacro %}

{% macro placed(lines, places, sets, terms) %}
-- One row per line that the sets need, with its basket's place for a number. Every basket has the
-- key 0, which stands for the empty set.
with ranks as (select distinct unnest(keys) as rank from {{ sets }})

select place as basket, key
from {{ lines }}
inner join {{ places }} using (basket)
where key in (select rank from ranks union all select key from {{ terms }} semi join ranks using (rank))
union all
select place, 0 from {{ places }}
{% endmacro %}

{% macro covers(holders, places) %}
-- One row per set and word in which some basket holds it.
select id, word, cell, bits
from {{ holders }}
inner join (select place >> 6 as word, cell from {{ places }} where place & 63 = 0) using (word)
{% endmacro %}

{% macro shifts(tests, sets, lines, terms, segments) %}
-- One row per antecedent and basket that holds any of it, with how much of the width that is.
with weights as (
    select id as antecedent, key, weight
    from (select id, segment, unnest(keys) as rank from {{ sets }} where id in (select antecedent from {{ tests }}))
    inner join {{ terms }} using (rank)
    where segment in (select segment from {{ segments }} where by_width)
)

select antecedent, basket as place, sum(weight)::integer as shift
from {{ lines }}
inner join weights using (key)
group by antecedent, basket
{% endmacro %}

{% macro moves(shifts) %}
-- One row per antecedent, word and shift: the baskets whose stratum is that far under their cell.
select antecedent, place >> 6 as word, shift, bit_or(1::ubigint << (place & 63)::ubigint) as bits
from {{ shifts }}
group by antecedent, word, shift
{% endmacro %}
