-- One row per row of the source, even one that does not count: its batch and its basket's key.
select
{% for key in keys %}
    {{ key }} as {{ ('key_' ~ loop.index) | name }},
{% endfor %}
    try_cast({{ batch }} as {{ type | safe }}) as batch
from {{ source }}
