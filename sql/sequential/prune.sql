{% from 'sequential/macros.sql' import subsequences %}
-- One row per candidate whose contiguous subsequences are all frequent. The others prove nothing:
-- under max_gap, or a count that can grow, {a} {b} {c} can be frequent when {a} {c} is not.
select parts.id, least(min(parts.strength), min(level.strength)) as strength
from {{ subsequences(candidates, contiguous=true) }} as parts
left join {{ level }} as level on parts.shorter = level.steps
group by parts.id
having count(level.id) = count(*)
order by parts.id asc
