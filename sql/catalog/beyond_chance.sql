{% from 'statistics/tails.sql' import log_normal_tail %}
{# The rows, with the z score of "a out of m is a higher rate than b out of n". It is the signed
   root of the G statistic, less half a count, whose normal tail holds for small counts too. #}
{% macro with_z(rows, z, a, m, b, n) -%}
(
    select * exclude (a, m, b, n, rate, gap, step), sign(step) * sqrt(greatest(2 * (0
{% for expected, sign in [('m * rate', 1), ('m * (1 - rate)', -1), ('n * rate', -1), ('n * (1 - rate)', 1)] %}
    {% set observed %}({{ expected | safe }} + {{ sign }} * step){% endset %}
        + if(step = 0, 0, {{ observed }} * ln({{ observed }} / ({{ expected | safe }})))
{% endfor %}
    ), 0)) as {{ z | name }}
    from (
        select
            *,
            {{ a | safe }} as a, {{ m | safe }} as m, {{ b | safe }} as b, {{ n | safe }} as n,
            (a + b)::double / greatest(m + n, 1) as rate,
            a - m * rate as gap,
            case when gap > 0.5 then gap - 0.5 when gap < -0.5 then gap + 0.5 else 0 end as step
        from {{ rows }}
    )
)
{%- endmacro %}
{# f11, f10, f01 and f00. #}
{% macro cells(run) -%}
[{{ run }}.count, {{ run }}.x - {{ run }}.count, {{ run }}.y - {{ run }}.count, {{ run }}.n - {{ run }}.x - {{ run }}.y + {{ run }}.count]
{%- endmacro %}
{% macro log_odds_ratio(cells) -%}
ln(({{ cells | name }}[1] + 0.5::double) * ({{ cells | name }}[4] + 0.5::double) / ({{ cells | name }}[2] + 0.5::double) / ({{ cells | name }}[3] + 0.5::double))
{%- endmacro %}
-- One row per rule that moved by more than chance, with its z score: above 0 if it is stronger.
with bounded as (
    -- An earlier count that is only known to be under the threshold is taken at its highest.
    select
        rule_id,
        paired.later,
        earlier.count is null as is_bound,
        struct_update(
            earlier,
            count := coalesce(earlier.count, least(earlier.min_count - 1, earlier.x, earlier.y))
        ) as earlier,
        had_rare_side or least(later.x, later.y) < later.min_count as has_rare_side
    from {{ paired }} as paired
    where paired.earlier.count is not null or (was_rare and paired.earlier.min_count is not null)
),

-- Confidence is compared. Where a side came into sale or went out of it, so is support.
rates as (
    select *, true as by_confidence, earlier.x as earlier_base, later.x as later_base
    from bounded
    where earlier.y is not null
    union all
    select *, false, earlier.n, later.n from bounded where has_rare_side
),

oriented as (
    select
        rule_id,
        by_confidence,
        later.count::double / later_base > earlier.count::double / earlier_base as has_risen,
        if(has_risen, later, earlier) as high,
        if(has_risen, earlier, later) as low,
        if(has_risen, later_base, earlier_base) as high_base,
        if(has_risen, earlier_base, later_base) as low_base
    from rates
    where earlier_base > 0 and later_base > 0 and later.count is not null and (has_risen or not is_bound)
),

-- Of the two counts together, the fewest that would have made it a rule of the higher run.
floored as (
    select
        *,
        greatest(least(coalesce(high.min_count, 1), high.count), high.count + low.count - low_base) as fewest
    from oriented
),

scored as {{ with_z(
    with_z('floored' | name, 'z', 'high.count', 'high_base', 'low.count', 'low_base'),
    'least_z', 'fewest', 'high_base', 'high.count + low.count - fewest', 'low_base',
) }},

-- A rule is here because it reached a threshold, so its p-value is the chance given that it did.
moved as (
    select *, {{ cells('high' | name) }} as high_cells, {{ cells('low' | name) }} as low_cells
    from scored
    where z > 1 and {{ log_normal_tail('z') }} - {{ log_normal_tail('least_z') }} <= {{ log_level }}
),

-- By confidence: did the consequent move the same way in the baskets without the antecedent?
-- By support: do the sides go together at all, in the run in which they sell?
checked as (
    select
        *,
        ({{ log_odds_ratio('high_cells') }} - {{ log_odds_ratio('low_cells') }}) / sqrt(list_sum(
            list_transform(high_cells || low_cells, lambda cell: 1 / (cell + 0.5::double))
        )) as odds_z,
        -- Larger baskets raise every confidence, and more unequal ones every odds ratio.
        coalesce(high.baseline_p_value, 0) <= exp({{ log_level }}) as is_real
    from {{ with_z(
        'moved' | name,
        'other_z',
        'if(by_confidence, high_cells[3], high.count)',
        'if(by_confidence, high.n - high.x, high.x)',
        'if(by_confidence, low_cells[3], high_cells[3])',
        'if(by_confidence, low.n - low.x, high.n - high.x)',
    ) }}
)

select rule_id, arg_max(if(has_risen, z, -z), by_confidence) as z
from checked
where if(
    by_confidence,
    other_z < 2 or (is_real and {{ log_normal_tail('odds_z') }} <= {{ log_level }}),
    is_real and {{ log_normal_tail('other_z') }} <= {{ log_level }}
    -- A rule that sells less, but plainly has kept half of its confidence, is not weaker.
    and (low.x >= 10 and low.count::double / low.x > high.count::double / high.x / 2) is not true
)
group by rule_id
