-- Which categories belong side by side?
select antecedent_label as category, consequent_label as neighbour, support, lift
from aisles_rules
qualify row_number() over (partition by antecedent order by lift desc) = 1
order by lift desc
