-- One row per attribute that has a histogram worth drawing.
select attribute, kind, histogram_labels, histogram_counts
from {{ profile }}
where len(histogram_counts) > 0 and not is_identifier
order by position
