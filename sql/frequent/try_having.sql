-- Fails if `having` does not fit the columns' types.
{% set lists = ['items', 'antecedent', 'consequent', 'present', 'absent', 'items_a', 'items_b'] %}
select 1 from (
    select
{% for column in (segments.columns if segments else []) %}
        (select any_value(carried_{{ loop.index }}) from {{ segments.table }}) as {{ column | name }},
{% endfor %}
{% for column in columns %}
        {% if column in lists or column.endswith('_absent') %}[]::{{ item_type | safe }}[]
        {%- elif 'label' in column %}null::varchar
        {%- elif column.endswith('_id') %}null::uuid
        {%- elif column.startswith('is_') %}null::boolean
        {%- else %}null::double{% endif %} as {{ column | name }},
{% endfor %}
)
where {{ having }}
