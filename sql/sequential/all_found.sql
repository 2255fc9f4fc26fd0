-- One row per pattern, from the parts in which they were stored.
{% for part in parts %}
{% if not loop.first %}union all {% endif %}select * from {{ part }}
{% endfor %}
