-- One row per line, with its basket's number. NULL is a segment like any other.
select keys.basket, lines.*
from {{ lines }} as lines
inner join {{ keys }} as keys
    on lines.key_1 = keys.key_1
{% for position in range(2, key_count + 1) %}
    and lines.key_{{ position }} is not distinct from keys.key_{{ position }}
{% endfor %}
