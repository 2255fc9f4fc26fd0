{% from 'frequent/macros.sql' import all_differ, by_code, look_up %}

{% macro flag_lines(vocabulary, flags) %}
-- One row: for each flag, the number of lines that its items have.
select
{% for flag in flags %}
    coalesce(sum(line_count) filter (where flags & {{ flag }} <> 0), 0),
{% endfor %}
from {{ vocabulary }}
{% endmacro %}

{% macro narrowed(lines, vocabulary, flag, allowed) %}
-- One row per line in a basket that has an item of this flag.
select basket, rank
from {{ lines }}
where
    rank in (select rank from {{ vocabulary }}{% if allowed %} where flags & {{ allowed }} <> 0{% endif %})
    and basket in (
        select basket from {{ lines }}
        where rank in (select rank from {{ vocabulary }} where flags & {{ flag }} <> 0)
    )
{% endmacro %}

{% macro flagged(itemsets, vocabulary, flags, held) %}
-- One row per itemset whose items have, of these flags, just those that are `held`.
select codes, count
from {{ itemsets }}
cross join {{ by_code(vocabulary, 'flags') }}
where list_aggregate({{ look_up('flags_of') }}, 'bit_or') & {{ flags }} = {{ held }}
{% endmacro %}

{% macro balanced(itemsets, vocabulary, ratio) %}
-- One row per itemset whose rarest item has at least this share of its commonest item's count.
select codes, count
from {{ itemsets }}
cross join {{ by_code(vocabulary, 'line_count') }}
where
    list_min({{ look_up('line_count_of') }})::hugeint * {{ ratio.denominator }}
    >= list_max({{ look_up('line_count_of') }})::hugeint * {{ ratio.numerator }}
{% endmacro %}

{% macro permitted(itemsets, vocabulary, conflicts, classes) %}
-- One row per itemset with no two items that conflict, and no two that agree in `across`.
select itemsets.*
from {{ itemsets }} as itemsets
{% if conflicts %}
cross join (
    select list(codes order by code asc) as conflicts_of
    from (
        select low.code, coalesce(list(high.code) filter (where high.code is not null), []) as codes
        from {{ vocabulary }} as low
        left join (select * from {{ conflicts }} where rank > other) as pairs using (rank)
        left join {{ vocabulary }} as high on high.rank = pairs.other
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
{% if conflicts %}
    and not list_has_any(flatten({{ look_up('conflicts_of') }}), codes)
{% endif %}
{% if classes %}
    and {{ all_differ('classes_of') }}
{% endif %}
{% endmacro %}

{% macro recounted(whole, partial, counts) %}
-- One row per itemset, with its count in all the baskets.
select codes, count from {{ whole }}
union all
select codes, counts.count
from {{ partial }}
inner join (select id, sum(count)::bigint as count from {{ counts }} group by id) as counts using (id)
{% endmacro %}
