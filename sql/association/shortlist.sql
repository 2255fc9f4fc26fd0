{% from 'frequent/macros.sql' import all_differ, as_uuid %}
{% from 'statistics/tails.sql' import log_normal_tail %}
{# The steps of association/shortlist.py, in order. #}

{% macro one_item(rules) %}
select * from {{ rules }} where size = antecedent_size + 1
{% endmacro %}

{% macro candidates(rules, sets, ties, totals) %}
-- One row per significant rule that is not true by construction, placed by evidence or, given
-- `totals`, by excess value. `longer_so_far` counts its segment's longer rules up to that place.
with placed as (
    select
        antecedent, consequent, itemset, antecedent_size, rules.size, rules.count, antecedent_count,
        improvement, is_redundant, baseline_count, baseline_z, is_one_stratum,
        whole.segment, whole.codes, whole.fingerprint,
        row_number() over (
            order by
{% if totals %}
                totals.value * (1 - baseline_count / rules.count) desc,
{% endif %}
                rules.count * ln(rules.count / baseline_count) - (rules.count - baseline_count) desc,
                whole.codes asc,
                consequent_print asc
        ) as place
    from {{ rules }} as rules
    inner join {{ sets }} as whole on whole.id = rules.itemset
    inner join (select id as consequent, fingerprint as consequent_print from {{ sets }} where size = 1) using (consequent)
{% if totals %}
    inner join {{ totals }} as totals on totals.itemset_id = {{ as_uuid('whole.fingerprint' | safe) }}
{% endif %}
{% if ties %}
    cross join {{ ties }}
    where {{ all_differ('ties_of') }}
{% endif %}
)

select
    *,
    count_if(antecedent_size > 1) over (partition by segment order by place asc)::bigint as longer_so_far,
    sum(if(antecedent_size > 1, antecedent_size, 0)) over (partition by segment)::bigint as item_tests
from placed
{% endmacro %}

{% macro leading(candidates, depth) %}
-- One row per candidate whose itemset has a rule within this depth.
select * from {{ candidates }}
where itemset in (select itemset from {{ candidates }} where longer_so_far <= {{ depth }})
{% endmacro %}

{% macro goes_deeper(candidates, chosen, depth, length) %}
-- One row: whether a segment whose shortlist has room has candidates beyond this depth.
select count(*) > 0
from {{ candidates }}
where longer_so_far > {{ depth }} and segment not in (
    select segment from {{ candidates }} semi join (select * from {{ chosen }} where rank = {{ length }}) using (antecedent, consequent)
)
{% endmacro %}

{% macro item_tests(candidates, sets, dictionary) %}
-- One row per rule and item of its antecedent, if that has several: among the baskets with the
-- other items, does this one make the consequent likelier?
with items as (
    select antecedent, consequent, rules.count, item_tests,
        rules.fingerprint as whole_print, side.fingerprint as side_print, unnest(side.codes) as code
    from {{ candidates }} as rules
    inner join {{ sets }} as side on side.id = rules.antecedent
    where antecedent_size > 1
)

select antecedent, consequent, items.count, item_tests, others.id as given, simpler.id as outcome
from items
inner join (select code, fingerprint as item_print from {{ dictionary }}) using (code)
inner join {{ sets }} as others on others.fingerprint = xor(side_print, item_print)
inner join {{ sets }} as simpler on simpler.fingerprint = xor(whole_print, item_print)
{% endmacro %}

{% macro padded(scored, least_z, level) %}
-- One row per item that adds nothing to its rule, or too little to tell among so many tests.
select antecedent, consequent
from (select *, least(basket_z, customer_z) as z from {{ scored }})
where z <= {{ least_z }} or {{ log_normal_tail('z') }} > ln({{ level }} / item_tests)
{% endmacro %}

{% macro ranked(candidates, padded, sets, depth) %}
-- One row per itemset, as its most confident rule, if that is within the depth.
select rules.* exclude (itemset, fingerprint, longer_so_far, item_tests)
from {{ candidates }} as rules
anti join {{ padded }} using (antecedent, consequent)
inner join {{ sets }} as side on side.id = rules.consequent and side.size = 1
qualify
    row_number() over (partition by itemset order by antecedent_count asc, side.codes[1] desc) = 1
    and longer_so_far <= {{ depth }}
{% endmacro %}

{% macro specific(ranked, overlaps, items, dictionary, depth) %}
-- One row per rule that does not just restate a better one with broader categories. Only a
-- segment's first rules, to this depth, are compared.
with nodes as (select code, node, nodes.segment, count from {{ items }} as nodes inner join {{ dictionary }} using (rank)),

broader as (
    select wide.code, narrow.code as narrower
    from (select node, other from {{ overlaps }} union all select other, node from {{ overlaps }}) as pairs
    inner join nodes as wide on wide.node = pairs.node
    inner join nodes as narrow on narrow.node = pairs.other and narrow.segment = wide.segment
    where (wide.count, wide.node) > (narrow.count, narrow.node)
    union all
    select code, code from nodes
),

items as (
    select place, size, count, baseline_count, unnest(codes) as code
    from (select * from {{ ranked }} qualify row_number() over (partition by segment order by place asc) <= {{ depth }})
),

restating as (
    select own.place
    from items as own
    inner join broader using (code)
    inner join items as better on better.code = narrower and better.size = own.size and better.place <> own.place
    where better.place < own.place or (better.count, better.baseline_count) = (own.count, own.baseline_count)
    group by own.place, better.place
    having count(distinct own.code) = any_value(own.size)
)

select * from {{ ranked }} anti join restating using (place)
{% endmacro %}

{% macro named(dictionary) %}
select code from {{ dictionary }} where flags <> 0
{% endmacro %}
