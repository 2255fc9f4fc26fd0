{% from 'inputs/macros.sql' import item_text %}
{% set text = item_text('item' | name, item_type) %}
-- One row per code. The count is NULL for an item that proved infrequent.
select
    code,
    item,
{% if names %}
    {% if labels %}labels.label{% else %}{{ text }}{% endif %} as label,
    unhex(md5({{ text }}))::bit::uhugeint as fingerprint,
{% else %}
    null::varchar as label,
    null::uhugeint as fingerprint,
{% endif %}
    {% if itemsets %}singles.count{% else %}null::bigint{% endif %} as count
from {{ vocabulary }}
{% if labels and names %}
inner join {{ labels }} as labels using (rank)
{% endif %}
{% if itemsets %}
left join (select codes[1] as code, count from {{ itemsets }} where len(codes) = 1) as singles
    using (code)
{% endif %}
