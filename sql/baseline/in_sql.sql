{# Counting the strata in SQL. The baskets become bits in the order of their cells, so that each
   word of 64 bits lies within one cell. #}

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

{% macro places(cells, lines) %}
-- One row per basket, with the number of its bit. Each cell starts a new word. Baskets with the same
-- best sellers are adjacent, so that each of those is in far fewer words.
with starts as (
    select cell, 64 * (sum((count(*) + 63) // 64) over (order by cell asc) - (count(*) + 63) // 64) as start
    from {{ cells }}
    group by cell
),

likeness as (
    select basket, bit_or(1::bigint << (62 - key)) as best_sellers from {{ lines }} where key <= 62 group by basket
)

select
    basket, cell, customer,
    (start + row_number() over (partition by cell order by best_sellers desc) - 1)::integer as place
from {{ cells }}
inner join starts using (cell)
left join likeness using (basket)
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

{% macro steps(tests, sets, terms, segments) %}
-- One row per antecedent and key by which it takes up some of a basket's width.
select
    id as antecedent, key, weight,
    row_number() over (partition by id order by key asc) as step,
    count(*) over (partition by id) as last_step
from (select id, segment, unnest(keys) as rank from {{ sets }} where id in (select antecedent from {{ tests }}))
inner join {{ terms }} using (rank)
where segment in (select segment from {{ segments }} where by_width)
{% endmacro %}

{% macro step_count(steps) %}
select coalesce(max(step), 1) from {{ steps }}
{% endmacro %}

{% macro touched(steps, words) %}
-- One row per antecedent and word, with the baskets that have any of its keys.
select antecedent, word, 0 as shift, bit_or(bits) as bits, any_value(last_step) as last_step
from {{ steps }}
inner join {{ words }} using (key)
group by antecedent, word
{% endmacro %}

{% macro shifted(before, steps, step, words) %}
-- Rows of an antecedent, word and shift: the baskets of which its keys, up to this step, take up
-- that much of the width. Each row before is split in two by this step's key. Merging rows again is
-- dear, and pays only once they have been split a few times.
{% set merges = step > 3 %}
select antecedent, word, shift, last_step, {% if merges %}bit_or(bits) as {% endif %}bits
from (
    select
        before.antecedent, before.word, before.last_step,
        shift + weight * has_key as shift,
        before.bits & if(has_key = 1, words.bits, ~coalesce(words.bits, 0)) as bits
    from {{ before }} as before
    inner join {{ steps }} as steps on steps.antecedent = before.antecedent and step = {{ step }}
    left join {{ words }} as words on words.key = steps.key and words.word = before.word
    cross join (values (0), (1)) as halves(has_key)
)
where bits <> 0
{% if merges %}
group by all
{% endif %}
{% endmacro %}

{% macro moves(levels) %}
-- Rows of an antecedent, word and shift: the baskets whose stratum is that far under their cell.
{% for level in levels %}
select antecedent, word, shift, bits from {{ level }} where last_step = {{ loop.index }}
{% if not loop.last %}union all{% endif +%}
{% endfor %}
{% endmacro %}

{% macro word_cells(places) %}
select place >> 6 as word, cell from {{ places }} where place & 63 = 0
{% endmacro %}

{% macro occupied(tests, covers, moves, word_cells) %}
-- One row per antecedent and stratum in which some baskets hold it.
select covers.id as antecedent, cell - coalesce(shift, 0) as stratum, sum(bit_count(held))::integer as baskets
from (
    select covers.id, covers.word, shift, covers.bits & coalesce(moves.bits, covers.bits) as held
    from (select * from {{ covers }} where id in (select antecedent from {{ tests }})) as covers
    left join {{ moves }} as moves on moves.antecedent = covers.id and moves.word = covers.word
) as covers
inner join {{ word_cells }} using (word)
where held <> 0
group by all
{% endmacro %}

{% macro moving(touched, moves, word_cells, occupied) %}
-- One row per antecedent, occupied stratum and word of baskets that leave it (-1) or arrive (1).
-- In this order, count.sql takes half the time.
select *
from (
    select antecedent, cell as stratum, word, bits, -1 as sign
    from {{ touched }}
    inner join {{ word_cells }} using (word)
    union all
    select antecedent, cell - shift, word, bits, 1
    from {{ moves }}
    inner join {{ word_cells }} using (word)
)
semi join {{ occupied }} using (antecedent, stratum)
order by antecedent asc, stratum asc
{% endmacro %}

{% macro totals(tally) %}
-- One row per key, with its baskets in all the parts.
select * exclude (baskets), sum(baskets)::bigint as baskets from {{ tally }} group by all
{% endmacro %}

{% macro probes(tests) %}
-- One row per antecedent and set that one of its tests needs counted.
select (row_number() over ())::integer as probe, *
from (select distinct antecedent, unnest([given, outcome]) as id from {{ tests }})
{% endmacro %}
