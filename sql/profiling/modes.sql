{% from 'profiling/macros.sql' import as_text, place %}
-- One row: the modes in order, and the count of each. They can be millions, so they stay in SQL.
select
    {{ attribute.name }} as attribute,
    list_transform(
        coalesce(list_sort(list({{ place(attribute) }})), []),
        lambda mode: {% if attribute.order %}{{ attribute.order }}[mode::bigint]{% else %}{{ as_text('mode' | name, attribute.scale) }}{% endif %}

    ) as modes,
    max(count) as mode_count
from {{ attribute.counts }}
where count > 1 and count = (select max(count) from {{ attribute.counts }})
