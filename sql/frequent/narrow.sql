{% from 'frequent/macros.sql' import per_segment %}
-- One row per line that can be part of a wanted itemset.
select basket, rank
from {{ lines }}
where
    rank in (
        select rank
        from {{ vocabulary }}
        where line_count >= {{ per_segment(thresholds) }}{% if allowed %} and flags & {{ allowed }} <> 0{% endif %}

    )
{% if flag %}
    and basket in (
        select basket from {{ lines }}
        where rank in (select rank from {{ vocabulary }} where flags & {{ flag }} <> 0)
    )
{% endif %}
