{% from 'statistics/tails.sql' import log_normal_tail %}
{# Which sequences are rules, and how each compares with the baseline. #}

{# One row per sequence of two or more elements whose last follows the rest often enough. #}
{% macro confident(kept, least) -%}
select segment, codes, size, count, antecedent_count, consequent_count
from {{ kept }}
where antecedent_count > 0 and {{ is_confident('count', 'antecedent_count', least) }}
{%- endmacro %}

{# One row per rule to count: those of two elements, and the simpler ones that they must beat. #}
{% macro wanted(rules) -%}
select row_number() over () - 1 as id, codes
from (
    select codes from {{ rules }} where len(codes) = 2
    union
    select simpler from ({{ simpler_rules(rules) }})
)
{%- endmacro %}

{# Two rows for each rule of a range, in order: its antecedent's codes, and its consequent's. #}
{% macro sides(rules, first, rows) -%}
select list_transform(codes[side], lambda code: code - 1)::integer[] as codes
from {{ rules }}, (values (1), (2)) as sides (side)
where id >= {{ first }} and id < {{ first + rows }}
order by id asc, side asc
{%- endmacro %}

{# One row per rule that has gaps: the middle two, from the number of occasions with each. #}
{% macro middles(gaps) -%}
select
    id,
    min(gap) filter (2 * so_far >= total) as low_gap,
    min(gap) filter (2 * so_far > total) as high_gap
from (
    select
        id,
        gap,
        sum(occasions) over (partition by id order by gap asc) as so_far,
        sum(occasions) over (partition by id) as total
    from {{ gaps }}
)
group by id
{%- endmacro %}

{# One row per rule that was compared with the objects' own histories. #}
{% macro measures(wanted, figures) -%}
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
    if(followed > 0, middle_gap, null) as median_gap,
    excess,
    spread,
    antecedent_excess / sqrt(nullif(antecedent_squares, 0)) as antecedent_z,
    consequent_excess / sqrt(nullif(consequent_squares, 0)) as consequent_z,
    {{ evidence() }} as evidence
from scored
inner join {{ wanted }} using (id)
{%- endmacro %}

{# One row per rule of either table. #}
{% macro either(first, second) -%}
select * from {{ first }}
union all
select * from {{ second }} anti join {{ first }} using (codes)
{%- endmacro %}

{# Whether a count is at least this fraction of its antecedent's, exactly. #}
{% macro is_confident(count, antecedent_count, least) -%}
{{ count | safe }}::hugeint * {{ least.denominator }} >= {{ antecedent_count | safe }}::hugeint * {{ least.numerator }}
{%- endmacro %}

{# How strongly the columns `followed` and `excess` speak for a rule: the logarithm of their
   likelihood ratio as a Poisson count. #}
{% macro evidence() -%}
if(excess > 0, followed * ln(greatest(followed / greatest(followed - excess, 1e-12), 1)) - excess, 0)
{%- endmacro %}

{# One row per rule that can be shortlisted and item that its antecedent can spare: its `codes`,
   and `simpler`, those of the rule without that item. #}
{% macro simpler_rules(rules) -%}
select codes, [list_filter(codes[1], lambda code: code != dropped), codes[2]] as simpler
from (
    select codes, unnest(codes[1]) as dropped
    from {{ rules }}
    where len(codes) = 2 and len(codes[1]) > 1 and len(codes[2]) = 1
)
{%- endmacro %}
