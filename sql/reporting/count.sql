select count(*) from {{ table }}{% if status %} where status = {{ status }}{% endif %}
