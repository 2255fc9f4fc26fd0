drop {% if is_view %}view{% else %}table{% endif %} if exists {{ table }}
