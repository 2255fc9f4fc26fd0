{% from 'frequent/macros.sql' import numbers %}
-- One row for each of a segment's `width` strongest pairs that are not yet among the rules, and
-- that the shortlist as it stands would not pass over.
with filled as (
    select rule.segment, rule.evidence as filled_at from {{ chosen }} where rank = {{ length }}
),

spent as (
    select code, min(evidence) as spent_at
    from (select unnest(list_distinct(flatten(rule.codes))) as code, rule.evidence from {{ chosen }})
    where code not in (select unnest({{ numbers(exempt) }}))
    group by code
    having count(*) = {{ times }}
)

select pairs.* exclude (most_evidence)
from {{ pairs }} as pairs
left join filled using (segment)
left join spent as earlier on earlier.code = codes[1][1]
left join spent as later on later.code = codes[2][1]
anti join {{ rules }} as rules using (codes)
where most_evidence >= greatest(filled_at, earlier.spent_at, later.spent_at, 0)
qualify row_number() over (partition by segment order by most_evidence desc) <= {{ width }}
