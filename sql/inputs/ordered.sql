-- One row per row of a frame, with each column of ordered text as an ENUM.
select
{% for column, order in orders.items() %}
    {{ column | name }}{% if order %}::enum({% for value in order %}{{ value }}{% if not loop.last %}, {% endif %}{% endfor %}){% endif %} as {{ column | name }},
{% endfor %}
from {{ rows }}
