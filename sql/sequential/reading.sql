{% if not is_number %}
{% if digits == 9 %}epoch_ns{% else %}epoch_us{% endif %}(time)
{%- elif is_whole %}
time::bigint
{%- else %}
replace(time::varchar::decimal(38, {{ digits }})::varchar, '.', '')::hugeint
{%- endif %}
