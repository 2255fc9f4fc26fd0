alter table {{ table }}
{% if not old %}
add column {{ column }} {{ new }}
{% elif not new %}
drop column {{ column }}
{% else %}
alter column {{ column }} type {{ new }} using null
{% endif %}
