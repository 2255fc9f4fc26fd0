{% if time.needs_digits %}
replace(time::varchar::decimal(38, {{ digits }})::varchar, '.', '')::hugeint
{%- elif time.is_number %}
time::bigint
{%- elif time.type == 'TIME WITH TIME ZONE' %}
(epoch_us(time) - 1000000 * date_part('timezone', time))
{%- else %}
{% if digits == 9 %}epoch_ns{% else %}epoch_us{% endif %}(time)
{%- endif %}
