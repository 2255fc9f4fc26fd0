-- One row per pattern to publish.
select segment, codes, size, count, antecedent_count, consequent_count
from {{ eligible }}
inner join {{ thresholds }} using (segment)
where strength >= threshold and beaten_at < threshold
