insert into {{ table }} ({% for column in rows[0] %}{{ column | name }}{% if not loop.last %}, {% endif %}{% endfor %})
values
{% for row in rows %}
    ({% for value in row.values() %}{{ value }}{% if not loop.last %}, {% endif %}{% endfor %}){% if not loop.last %},{% endif %}

{% endfor %}
