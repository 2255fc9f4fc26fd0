-- Fails if `having` does not fit the columns' types.
{% set lists = ['items', 'antecedent', 'consequent', 'present', 'absent', 'items_a', 'items_b'] %}
describe select 1 from (
    select
{% for column in (segments.columns if segments else []) %}
        (select any_value(carried_{{ loop.index }}) from {{ segments.table }}) as {{ column | name }},
{% endfor %}
{% for column in columns %}
        null::{% if column in lists or column.endswith('_absent') %}{{ item_type | safe }}[]
        {%- elif 'label' in column %}varchar
        {%- elif column.endswith('_id') %}uuid
        {%- elif column.startswith('is_') %}boolean
        {%- else %}double{% endif %} as {{ column | name }},
{% endfor %}
)
where {{ having }}
