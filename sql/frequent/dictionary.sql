{% from 'inputs/macros.sql' import item_text %}
{% set text = item_text('item' | name, baskets.item_type) %}
-- One row per code. The count is NULL for an item that proved infrequent.
select
    code, rank, item, segment, flags,
    {% if segments %}basket_count{% else %}{{ baskets.count }}::bigint as basket_count{% endif %},
{% if singles %}
    {% if baskets.labels %}label{% else %}{{ text }} as label{% endif %},
    unhex(md5({% if segments %}seed || {% endif %}{{ text }}))::bit::uhugeint as fingerprint,
    count
{% else %}
    null::varchar as label, null::uhugeint as fingerprint, null::bigint as count
{% endif %}
from {{ vocabulary }}
{% if segments %}
inner join {{ segments.table }} using (segment)
{% endif %}
{% if singles and baskets.labels %}
inner join (select rank, label from {{ baskets.labels }}) using (rank)
{% endif %}
{% if singles %}
left join {{ singles }} using (code)
{% endif %}
