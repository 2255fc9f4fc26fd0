{# GSP's prune. A sequence's `steps` are its items in order, and an odd step opens an element. #}

{# One row per candidate whose contiguous subsequences are all frequent. The others prove nothing:
   under max_gap, or a count that can grow, {a} {b} {c} can be frequent when {a} {c} is not. #}
{% macro candidates(candidates, level) -%}
select parts.id, least(min(parts.strength), min(level.strength)) as strength
from {{ subsequences(candidates, contiguous=true) }} as parts
left join {{ level }} as level on parts.shorter = level.steps
group by parts.id
having count(level.id) = count(*)
order by parts.id asc
{%- endmacro %}

{# One row per pattern and item that can be dropped from it: its columns, and `shorter`, the steps
   that are left. A contiguous subsequence drops an item from the first or the last element, or
   from an element with two or more. #}
{% macro subsequences(patterns, contiguous) -%}
(
    select
        *,
        steps[:place - 1] || list_transform(
            steps[place + 1:], lambda step, i: case when i = 1 then step | (steps[place] & 1) else step end
        ) as shorter
    from (select *, generate_subscripts(steps, 1) as place from {{ patterns }} where size > 1)
{% if contiguous %}
    where place = 1 or place = size or steps[place] & steps[place + 1] & 1 = 0
{% endif %}
)
{%- endmacro %}
