{% if scale == 'text' %}
{{ value }}::varchar
{%- elif type == 'INTERVAL' %}
epoch({{ value }})
{%- elif type == 'FLOAT' %}
if(isfinite({{ value }}), {{ value }}::varchar::double, null)
{%- elif type in ('TIMESTAMP WITH TIME ZONE', 'TIMESTAMPTZ_NS') %}
if(isfinite({{ value }}::timestamptz), timezone('UTC', {{ value }}::timestamptz), null)
{%- elif type == 'DOUBLE' or scale in ('DATE', 'TIMESTAMP') %}
if(isfinite({{ value }}::{{ (type if scale == 'number' else scale) | safe }}), {{ value }}::{{ (type if scale == 'number' else scale) | safe }}, null)
{%- elif scale == 'TIME' %}
{{ value }}::time
{%- else %}
{{ value }}
{%- endif %}
