{% from 'association/macros.sql' import places, rule_key %}
{# Comparing rules with their more general ones: see association/general.py. A rule's `key` has its
   antecedent's id in the upper 32 bits, and its consequent's in the lower. #}

{# A fraction, as a number that ranks it exactly among others. If there are too many baskets for a
   double to do so, that is the fraction times 2^84, which tells any two apart up to 2^42 baskets. #}
{% macro share(part, whole, scaled) -%}
{% if scaled %}(({{ part | safe }}::hugeint << 84) // {{ whole | safe }}){% else %}({{ part | safe }}::double / {{ whole | safe }}){% endif %}
{%- endmacro %}

{% macro extent(rules) %}
-- One row: the most items in an antecedent, and in a consequent.
select coalesce(max(antecedent_size), 1), coalesce(max(size - antecedent_size), 1) from {{ rules }}
{% endmacro %}

{% macro subsets(sets, dictionary, size) %}
-- One row per itemset of this size, with the numbers of its subsets of one item fewer.
select side.id, list(subset.id) as subsets
from (
    select id, fingerprint, codes[place] as code
    from {{ sets }}
    {{ places(size) }}
    where size = {{ size }}
) as side
cross join {{ dictionary }}
inner join {{ sets }} as subset on subset.fingerprint = xor(side.fingerprint, fingerprint_of[code])
where subset.size = {{ size - 1 }}
group by side.id
{% endmacro %}

{% macro needed(rules, size, longer, subsets, sets, widest) %}
-- One row per rule with an antecedent of this size that passed, or is more general than one that did.
-- Only one that passed has an `itemset` and a `size`.
with passed as materialized (
    select {{ rule_key('antecedent', 'consequent') }} as key, itemset, size, count, antecedent_count
    from {{ rules }}
    where antecedent_size = {{ size }}
)

select * from passed
{% if longer %}
union all
select key, null, null, whole.count, side.count
from (
    select distinct key
    from (
        select {{ rule_key('subsets[place]', '(key & 4294967295)') }} as key
        from {{ longer }}
        inner join {{ subsets }} as sides on sides.id = key >> 32
        {{ places(size + 1) }}
    )
    anti join passed using (key)
)
inner join {{ sets }} as side on side.id = key >> 32 and side.size = {{ size }}
inner join {{ sets }} as consequent on consequent.id = key & 4294967295 and consequent.size <= {{ widest }}
inner join {{ sets }} as whole
    on whole.fingerprint = xor(side.fingerprint, consequent.fingerprint)
    and whole.size between {{ size + 1 }} and {{ size + widest }}
{% endif %}
{% endmacro %}

{% macro compare(needed, size, shorter, subsets, scaled) %}
-- One row per needed rule with an antecedent of this size, against its more general rules.
-- `best` takes in the rule itself, for the next size to compare with.
with edges as (
    select needed.*, {{ rule_key('subsets[place]', '(key & 4294967295)') }} as general_key
    from {{ needed }} as needed
    inner join {{ subsets }} as sides on sides.id = key >> 32
    {{ places(size) }}
)

select
    edges.key,
{% for column in ['itemset', 'size', 'count', 'antecedent_count'] | map('name') %}
    any_value(edges.{{ column }}) as {{ column }},
{% endfor %}
    min(general.count) = any_value(edges.count) as is_redundant,
    max(general.best) as best_general,
    greatest(max(general.best), {{ share('any_value(edges.count)', 'any_value(edges.antecedent_count)', scaled) }}) as best
from edges
left join {{ shorter }} as general on general.key = edges.general_key
group by edges.key
{% endmacro %}

{% macro compare_single(needed, sets, widest, scaled) %}
-- The same for one-item antecedents. Only the empty one is more general, and its confidence is the
-- consequent's support.
select
    needed.*,
    false as is_redundant,
    {{ share('consequent.count', 'basket_count', scaled) }} as best_general,
    greatest(best_general, {{ share('needed.count', 'antecedent_count', scaled) }}) as best
from {{ needed }} as needed
inner join {{ sets }} as consequent on consequent.id = key & 4294967295 and consequent.size <= {{ widest }}
{% endmacro %}

{% macro rules(levels, scaled) %}
-- One row per rule that passed.
{% for level in levels %}
select
    (key >> 32)::integer as antecedent,
    (key & 4294967295)::integer as consequent,
    {{ loop.index }}::tinyint as antecedent_size,
    * exclude (key, best, best_general),
    ({{ share('count', 'antecedent_count', scaled) }} - best_general){% if scaled %}::double / 2 ** 84{% endif %} as improvement
from {{ level }}
where itemset is not null
{% if not loop.last %}union all{% endif +%}
{% endfor %}
{% endmacro %}
