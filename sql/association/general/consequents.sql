{% from 'frequent/macros.sql' import number %}
-- One row per itemset that may be a consequent.
select {{ number('sets') }} as id, fingerprint, count::double / basket_count as support
from {{ sets }} as sets
where size <= {{ widest }}
