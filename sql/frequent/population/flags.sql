-- One row per node, with a bit for each option that names it, by its text or its label.
select
    *,
    (
        0
{% for bit, items in named.items() %}
        + if(text in {{ items }} or label in {{ items }}, {{ bit }}, 0)
{% endfor %}
    )::tinyint as flags
from {{ nodes }}
