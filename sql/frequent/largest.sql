select segment, max(line_count) from {{ vocabulary }} group by segment
