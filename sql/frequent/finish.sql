-- One row per row of a result that meets `having`, with its segment's values and its totals.
{% macro rounded(counts) %}((0{% for each in counts %} + {{ each | name }}{% endfor %}) * {{ scale }})::bigint{% endmacro %}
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
{% if 'excess_value' in scaled %}
        totals.value * (1 - rows.baseline_count / rows.count) as excess_value,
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
{# The cells are rounded as running totals, so that they still add up to N. #}
{% set cells = ['f11', 'f10', 'f01', 'f00'] | select('in', scaled) | list %}
select * from (
    select
        *{% if scaled %} replace (
{% for column, is_whole in scaled.items() %}
{% if column in cells %}
            {{ rounded(cells[:cells.index(column) + 1]) }} - {{ rounded(cells[:cells.index(column)]) }}
{%- elif is_whole %}
            {{ rounded([column]) }}
{%- else %}
            {{ column | name }} * {{ scale }}
{%- endif %} as {{ column | name }}{% if not loop.last %},{% endif %}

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
