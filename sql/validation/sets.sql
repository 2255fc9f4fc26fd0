{% from 'frequent/macros.sql' import look_up %}
{# The itemsets that stored rules are made of, in the codes of the test sample. #}

{% macro coded(rules, codes) %}
-- One row per stored rule, with each side's codes: NULL if the baskets lack one of its items.
with sides as materialized (
    select segment, items, list_sort(list(code)) as codes
    from (
        select *, unnest(items) as item
        from (select distinct segment, unnest([antecedent, consequent]) as items from {{ rules }})
    )
    inner join {{ codes }} using (segment, item)
    group by segment, items
    having count(*) = len(items)
)

select
    rule_id,
    lefts.codes as antecedent,
    rights.codes as consequent,
    if(lefts.codes is null or rights.codes is null, null, list_sort(lefts.codes || rights.codes)) as itemset
from {{ rules }} as rules
left join sides as lefts on lefts.segment = rules.segment and lefts.items = rules.antecedent
left join sides as rights on rights.segment = rules.segment and rights.items = rules.consequent
{% endmacro %}

{% macro needed(rules) %}
-- One row per itemset to count: a rule's sides, its whole, and each of those less any one item.
with own as (
    select distinct codes
    from (select unnest([antecedent, consequent, itemset]) as codes from {{ rules }})
    where codes is not null
)

select codes from own
union
select codes[:place - 1] || codes[place + 1:]
from (select codes, generate_subscripts(codes, 1) as place from own where len(codes) > 1)
{% endmacro %}

{% macro ranked(itemsets, vocabulary) %}
-- One row per itemset, with its items' ranks in order.
select codes, list_sort({{ look_up('rank_of') }}) as ranks
from {{ itemsets }}
cross join (select list(rank order by code asc) as rank_of from {{ vocabulary }})
{% endmacro %}

{% macro sizes(sets) %}
select len(codes), count(*) from {{ sets }} group by all
{% endmacro %}

{% macro singles(sets) %}
select codes[1] as code, count from {{ sets }} where len(codes) = 1
{% endmacro %}

{% macro rules(rules, sets) %}
-- One row per stored rule, with its sides' ids and its counts.
select
    rule_id as stored_id,
    lefts.id as antecedent,
    rights.id as consequent,
    lefts.size as antecedent_size,
    whole.size,
    whole.fingerprint,
    coalesce(whole.count, 0) as count,
    coalesce(lefts.count, 0) as antecedent_count,
    coalesce(rights.count, 0) as consequent_count
from {{ rules }} as rules
left join {{ sets }} as lefts on lefts.codes = rules.antecedent
left join {{ sets }} as rights on rights.codes = rules.consequent
left join {{ sets }} as whole on whole.codes = rules.itemset
{% endmacro %}
