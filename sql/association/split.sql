-- One row per confident rule that moves one more item of a rule before to its consequent. Items
-- move in the order of their codes, so that each consequent is reached once.
with confident as (
    select
        rules.itemset, rules.size, rules.count, rules.consequent,
        moved.code, moved.rest as antecedent, moved.rest_count as antecedent_count
    from {{ before }} as rules
    inner join {{ subsets }} as moved on moved.id = rules.antecedent
    where
        moved.size > 1 and moved.code > rules.last_moved
        and rules.count::{{ wide }} * {{ confidence.denominator }} {{ ('>' if confidence.margin else '>=') | safe }} moved.rest_count::{{ wide }} * {{ confidence.numerator }}
{% if flag %}
        and moved.code in (select code from {{ items }} where flags & {{ flag }} <> 0)
{% endif %}
    limit {{ most }}
)

select
    antecedent, grown.id as consequent, itemset,
    (confident.size - {{ consequent_size }})::tinyint as antecedent_size, confident.size,
    count, antecedent_count, confident.code as last_moved
from confident
left join {{ subsets }} as grown
    on grown.rest = confident.consequent and grown.code = confident.code and grown.size = {{ consequent_size }}
