{% from 'sequential/rules/choosing.sql' import evidence %}
{% from 'statistics/tails.sql' import log_normal_tail %}
-- One row per rule that was compared with the objects' own histories.
with scored as (
    select
        *,
        followed - expected as excess,
        -- The squares of the objects' excesses allow for one object's occasions being alike. They
        -- understate the spread where a miss is rare and none was seen; the binomial one does not.
        greatest(squares, variance) as spread,
        followed / nullif(expected, 0) as adjusted_lift,
        excess / sqrt(nullif(spread, 0)) as z
    from {{ figures }}
)

select
    codes,
    occasions::bigint as occasions,
    followed::bigint as followed,
    expected as baseline_count,
    adjusted_lift,
    coalesce({{ log_normal_tail('z') }}, 0) as log_p,
    exp(log_p) as baseline_p_value,
    median_gap,
    excess,
    spread,
    antecedent_excess / sqrt(nullif(antecedent_squares, 0)) as antecedent_z,
    consequent_excess / sqrt(nullif(consequent_squares, 0)) as consequent_z,
    {{ evidence() }} as evidence
from scored
inner join {{ wanted }} using (id)
