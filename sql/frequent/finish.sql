-- One row per row of a result that meets `having`, with its segment's values and its totals.
{% set leading = segments.columns if segments else [] %}
{% set rows_and_totals %}
(
    select
{% for column in leading %}
        segments.carried_{{ loop.index }} as {{ column | name }},
{% endfor %}
        rows.* exclude (segment),
{% if totals %}
        totals.* exclude (itemset_id),
{% endif %}
    from {{ rows }} as rows
{% if segments %}
    inner join {{ segments.table }} as segments using (segment)
{% endif %}
{% if totals %}
    left join {{ totals }} as totals using (itemset_id)
{% endif %}
)
{% endset %}
{% if scale %}
select * from (
    select
        *{% if scaled %} replace (
{% for column, is_whole in scaled.items() %}
            ({{ column | name }} * {{ scale }}){% if is_whole %}::bigint{% endif %} as {{ column | name }}{% if not loop.last %},{% endif %}

{% endfor %}
        ){% endif %},
        true as is_estimate
    from {{ rows_and_totals }}
)
{% else %}
select * from {{ rows_and_totals }}
{% endif %}
{% if having %}
where {{ having }}
{% endif %}
{% if 'rank' in columns %}
order by {% for column in leading %}{{ column | name }} asc nulls last, {% endfor %}rank asc
{% endif %}
