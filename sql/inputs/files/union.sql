-- One row per row of any part.
{% for part in parts %}
select * from {{ part }}{% if not loop.last %} union all by name{% endif %}

{% endfor %}
