{% if scale == 'text' %}
{{ value }}::varchar
{%- elif type == 'INTERVAL' %}
epoch({{ value }})
{%- elif type == 'FLOAT' %}
if(isfinite({{ value }}), {{ value }}::varchar::double, null)
{%- elif type == 'TIMESTAMP WITH TIME ZONE' %}
if(isfinite({{ value }}), timezone('UTC', {{ value }}), null)
{%- elif type == 'DOUBLE' or scale in ('DATE', 'TIMESTAMP') %}
if(isfinite({{ value }}::{{ (type if scale == 'number' else scale) | safe }}), {{ value }}::{{ (type if scale == 'number' else scale) | safe }}, null)
{%- elif scale == 'TIME' %}
{{ value }}::time
{%- else %}
{{ value }}
{%- endif %}
