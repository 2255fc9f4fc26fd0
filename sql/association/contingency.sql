-- One row per rule X -> Y, with its contingency table. Of n baskets, x hold X and y hold Y; f11 hold
-- both, f10 only X, f01 only Y, and f00 neither. Their type holds the product of any two.
select
    rules.*,
{% for column in sides %}
    antecedent_side.{{ column | name }} as {{ ('antecedent_' + column) | name }},
    consequent_side.{{ column | name }} as {{ ('consequent_' + column) | name }},
{% endfor %}
    consequent_side.segment,
    consequent_side.basket_count::{{ wide }} as n,
    rules.antecedent_count::{{ wide }} as x,
    consequent_side.count::{{ wide }} as y,
    rules.count::{{ wide }} as f11,
    x - f11 as f10,
    y - f11 as f01,
    n - x - f01 as f00
from {{ rules }} as rules
{% if sides %}
inner join {{ sets }} as antecedent_side on antecedent_side.id = rules.antecedent
{% endif %}
inner join {{ sets }} as consequent_side on consequent_side.id = rules.consequent
{% if widest %}
where consequent_side.size <= {{ widest }}
{% endif %}
