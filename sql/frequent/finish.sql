-- One row per row of a result that meets `having`, with its segment's values and its totals.
{% set leading = segments.columns if segments else [] %}
select * from (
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
{% if having %}
where {{ having }}
{% endif %}
{% if 'rank' in columns %}
order by {% for column in leading %}{{ column | name }} asc nulls last, {% endfor %}rank asc
{% endif %}
