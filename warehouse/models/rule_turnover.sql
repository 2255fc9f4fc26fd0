-- One row per status: how many rules came, stayed and went in the last build, and how many of
-- them moved by more than chance.
select
    status,
    count(*) as rule_count,
    count(*) filter (change = 'stronger') as stronger_count,
    count(*) filter (change = 'weaker') as weaker_count
from {{ sqlmine.result(ref('product_affinity'), 'changes') }}
group by status
