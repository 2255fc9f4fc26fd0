-- One row per line of the source. An ENUM becomes text, since later batches bring other values.
select
{% for column, type in types.items() if column in ('item', 'label') or column.startswith(('key_', 'carried_')) %}
    {{ column | name }}{% if type.startswith('ENUM') %}::varchar{% endif %} as {{ ('batch' if column == batch else column) | name }},
{% endfor %}
from {{ lines }}
