{# What sqlmine/sequential/baseline.py hands to the counting loops, and makes of their rows. #}

{# Two rows for each rule of a range, in order: its antecedent's codes, and its consequent's. #}
{% macro sides(rules, first, rows) -%}
select list_transform(codes[side], lambda code: code - 1)::integer[] as codes
from {{ rules }}, (values (1), (2)) as sides (side)
where id >= {{ first }} and id < {{ first + rows }}
order by id asc, side asc
{%- endmacro %}

{# One row per rule, from a row per rule and chunk. With one chunk, the two gaps are the middle
   ones; with several, the middle ones lie between them. #}
{% macro sums(parts, names, scale) -%}
select
    id,
{% for sum in names %}
    (sum({{ sum | name }}) * {{ scale }} + sum({{ (sum ~ '_fraction') | name }}))::double / {{ scale }} as {{ sum | name }},
{% endfor %}
    min(low_gap) filter (parts.followed > 0) as low_gap,
    max(high_gap) filter (parts.followed > 0) as high_gap
from {{ parts }} as parts
group by id
{%- endmacro %}

{# One row for each rule of a range, in order. #}
{% macro bounds(sums, first, rows) -%}
select coalesce(low_gap, 0) as low_gap, coalesce(high_gap, 0) as high_gap
from {{ sums }}
where id >= {{ first }} and id < {{ first + rows }}
order by id asc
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

{# One row per rule. `unit` is the ticks in the unit of `median_gap`. #}
{% macro figures(sums, middles, unit) -%}
select
    sums.* exclude (low_gap, high_gap),
    (middles.low_gap + middles.high_gap) / 2 / {{ unit }}::double as median_gap
from {{ sums }} as sums
left join {{ middles }} as middles using (id)
{%- endmacro %}
