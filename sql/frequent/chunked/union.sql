{% for part in parts %}
select slots, count, passes from {{ part }}
{% if not loop.last %}union all{% endif %}

{% endfor %}
