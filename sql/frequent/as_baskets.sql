-- One row per itemset, numbered so that like ones are near. For closed sets, only a superset of
-- the same count matters, so there the count is part of each key.
select
    row_number() over (order by {% if closed %}count, {% endif %}keys) - 1 as id,
    codes,
    count,
{% if closed %}
    list_transform(keys, lambda key: count * {{ vocabulary.row_count + 1 }} + key) as keys
{% else %}
    keys
{% endif %}
from {{ sets }}
