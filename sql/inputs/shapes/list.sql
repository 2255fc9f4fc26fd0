list_filter(
{% if is_list %}
    {{ columns[0] }}::{{ type | safe }}[],
{% else %}
    [{% for column in columns %}{{ column }}::{{ type | safe }}, {% endfor %}],
{% endif %}
    lambda cell: cell is not null{% if type in ('DOUBLE', 'FLOAT') %} and not isnan(cell){% endif %}

)
