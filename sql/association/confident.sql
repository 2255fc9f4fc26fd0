{% from 'association/macros.sql' import passes %}
-- One row per split that reaches the confidence threshold: a rule, with the ids of its sides.
with passed as (
    select splits.*, side.id as antecedent, side.count as antecedent_count
    from {{ splits }} as splits
    inner join {{ sets }} as side on side.fingerprint = xor(splits.whole_print, splits.moved_print)
    where {{ passes('splits.count', 'side.count', confidence, wide) }}
{% if most %}
    limit {{ most }}
{% endif %}
)

select
    antecedent,
    side.id as consequent,
    itemset,
    (passed.size - {{ consequent_size }})::tinyint as antecedent_size,
    passed.size,
    passed.count,
    antecedent_count,
{% if grows %}
    whole_print, moved_print, stem, last_print
{% endif %}
from passed
-- Every consequent is there. As an inner join, the optimizer would expect few rows, and hash the splits.
left join (select id, fingerprint from {{ sets }} where size = {{ consequent_size }}) as side
    on side.fingerprint = moved_print
