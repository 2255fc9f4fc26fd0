-- One row per set that is frequent, or on course to be. A handful of baskets sets no course.
select slots
from {{ tallies }}
inner join {{ limits }} on slot = slots[-1]
where count >= min_count or (count >= 8 and count::hugeint * {{ chunks }} >= min_count::hugeint * seen)
