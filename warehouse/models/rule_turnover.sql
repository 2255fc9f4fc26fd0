-- One row per status: how many rules came, stayed and went in the last build.
select status, count(*) as rule_count
from {{ sqlmine.result(ref('product_affinity'), 'changes') }}
group by status
