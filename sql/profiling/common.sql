{% from 'profiling/macros.sql' import as_number, as_text %}
{% set text = as_text('value' | name, attribute.scale) %}
{% set place %}{% if attribute.order %}{{ as_number('value' | name, 'text', attribute.order) }}{% else %}value{% endif %}{% endset %}
-- One row: the modes, their count, and the most common values with their counts.
with most as (select max(count) as count from {{ attribute.counts }})

select
    (
        select coalesce(list({{ text }} order by {{ place }} asc), [])
        from {{ attribute.counts }}
        where count > 1 and count = (from most)
    ),
    (from most),
{% if bars %}
    (
        select list((label, count) order by {% if attribute.kind != 'ordinal' and not attribute.is_measured %}count desc, {% endif %}place asc)
        from (
            select {{ text }} as label, count, {{ place }} as place
            from {{ attribute.counts }}
            order by count desc, place asc
            limit {{ bars }}
        )
    )
{% else %}
    null
{% endif %}
