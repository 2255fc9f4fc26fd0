{% set item %}item{% if is_twin %}::varchar{% endif %}{% endset %}
-- One row per item. Its number of lines is at least its count, since a line may repeat.
select
    (row_number() over (order by line_count desc, {{ item }} asc))::integer as rank,
    {{ item }} as item,
    line_count
from (select item, count(*) as line_count from {{ lines }} where item is not null group by item)
