{% for table in tables %}
drop table if exists {{ table }};
{% endfor %}
