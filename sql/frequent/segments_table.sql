{% from 'frequent/macros.sql' import per_segment %}
-- One row per segment.
select segment, basket_count, {{ per_segment(thresholds) }} as min_count from {{ segments }}
