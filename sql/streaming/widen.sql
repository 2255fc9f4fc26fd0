alter table {{ table }} {% if is_new %}add column {{ column | name }}{% else %}alter column {{ column | name }} type{% endif %} {{ type | safe }}
