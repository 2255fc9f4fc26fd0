-- One row per set of present items that has room for an absent one: the empty set too.
-- `codes` is every item that a set names; `literals` marks the absent ones by a higher code.
select codes, codes as literals, 0 as last_absent, items.segment, itemsets.count
from {{ itemsets }} as itemsets
inner join {{ items }} as items on items.code = codes[1]
{% if max_size %}
where len(codes) < {{ max_size }}
{% endif %}
union all
select distinct []::integer[], []::integer[], 0, segment, basket_count from {{ items }}
