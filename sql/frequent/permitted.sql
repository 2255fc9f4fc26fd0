{% from 'frequent/macros.sql' import all_differ, look_up %}
-- One row per itemset with no two nodes that share a product, and no two that agree in `across`.
select itemsets.*
from {{ itemsets }} as itemsets
{% if overlaps %}
cross join (
    select list(codes order by code asc) as overlaps_of
    from (
        select low.code, coalesce(list(high.code) filter (where high.code is not null), []) as codes
        from {{ vocabulary }} as low
        left join {{ overlaps }} as pairs using (node)
        left join {{ vocabulary }} as high on high.node = pairs.other and high.segment = low.segment
        group by low.code
    )
)
{% endif %}
{% if classes %}
cross join (
    select list(coalesce(classes, []) order by code asc) as classes_of
    from {{ vocabulary }}
    left join {{ classes }} using (node)
)
{% endif %}
where
    true
{% if overlaps %}
    and not list_has_any(flatten({{ look_up('overlaps_of') }}), codes)
{% endif %}
{% if classes %}
    and {{ all_differ('classes_of') }}
{% endif %}
