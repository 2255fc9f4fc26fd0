-- One row: the lines of the items with each flag.
select
{% for flag in flags %}
    coalesce(sum(line_count) filter (where flags & {{ flag }} <> 0), 0),
{% endfor %}
from {{ vocabulary }}
