-- Which of one store's best rules hold in the other stores too?
select antecedent_label, consequent_label, verdict, mined_confidence, confidence
from other_stores_validation
where rank is not null
order by rank asc
