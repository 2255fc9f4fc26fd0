{{ column }}::{% if kind == 'number' %}double{% else %}timestamp{% endif %}
