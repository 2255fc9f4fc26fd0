create or replace {% if table.parts[0] == 'temp' %}temporary {% endif %}{% if is_view %}view{% else %}table{% endif %} {{ table }} as
select {% for column in columns %}{{ column | name }}{% if not loop.last %}, {% endif %}{% endfor %}

from {{ query }}
