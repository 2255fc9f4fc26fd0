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
-- One row per antecedent, word and shift: the baskets of which its keys, up to this step, take up
-- that much of the width. Each row before is split in two by this step's key.
select antecedent, word, shift, bit_or(bits) as bits, any_value(last_step) as last_step
from (
    select
        before.antecedent, before.word, before.last_step,
        unnest([shift, shift + weight]) as shift,
        unnest([before.bits & ~coalesce(words.bits, 0), before.bits & words.bits]) as bits
    from {{ before }} as before
    inner join {{ steps }} as steps on steps.antecedent = before.antecedent and step = {{ step }}
    left join {{ words }} as words on words.key = steps.key and words.word = before.word
)
where bits <> 0
group by antecedent, word, shift
{% endmacro %}

{% macro moves(levels) %}
-- One row per antecedent, word and shift: the baskets whose stratum is that far under their cell.
{% for level in levels %}
select antecedent, word, shift, bits from {{ level }} where last_step = {{ loop.index }}
{% if not loop.last %}union all{% endif %}

{% endfor %}
{% endmacro %}
