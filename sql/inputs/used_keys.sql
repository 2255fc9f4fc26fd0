-- One row per basket of these lines, with its key in the source's types.
select
    basket,
{% for _, type in columns %}
    key_{{ loop.index }}::{{ type | safe }} as key_{{ loop.index }},
{% endfor %}
from {{ keys }}
semi join {{ lines }} using (basket)
