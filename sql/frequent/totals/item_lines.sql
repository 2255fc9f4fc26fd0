-- One row per basket and item that may be frequent. Sums are decimal, so that they do not depend
-- on the order of the rows.
select rank as key, basket, {% if value %}sum(value::decimal(38, 9)){% else %}null{% endif %} as value
from {{ lines }}
where rank <= {{ vocabulary.row_count }}
group by rank, basket
