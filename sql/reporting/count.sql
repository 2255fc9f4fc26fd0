select count(*) from {{ table }}{% if where %} where {{ where[0] | name }} = {{ where[1] }}{% endif %}
