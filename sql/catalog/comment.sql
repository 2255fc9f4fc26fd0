comment on {% if is_view %}view{% else %}table{% endif %} {{ table }} is {{ comment }};
{% for column, text in columns.items() %}
comment on column {{ table }}.{{ column | name }} is {{ text }};
{% endfor %}
