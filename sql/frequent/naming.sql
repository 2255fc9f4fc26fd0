{% from 'inputs/macros.sql' import by_value %}

{% macro flags(named, nodes) %}
-- One row per node, with a bit for each option that names it, by its text or its label.
select
    *,
    (
        0
{% for bit, items in named.items() %}
        + if(text in {{ items }} or label in {{ items }}, {{ bit }}, 0)
{% endfor %}
    )::tinyint as flags
from {{ nodes }}
{% endmacro %}

{% macro matching(named, nodes, is_number, item_type) %}
-- One row per name and node that it stands for without being its text: the same number, or any
-- value of the column in "column=*".
select name, text
from (select unnest({{ named }}) as name)
inner join {{ nodes }} on starts_with(text, name[:-2])
where suffix(name, '=*') and name not in (select text from {{ nodes }})
{% if is_number %}
union
select name, text
from (select unnest({{ named }}) as name)
inner join {{ nodes }}
{% if item_type == 'FLOAT' %}
    on try_cast(name as float) = try_cast(text as float)
{% else %}
    on {{ by_value('name' | name) }} = {{ by_value('text' | name) }}
{% endif %}
{% endif %}
{% endmacro %}

{% macro unknown(named, nodes) %}
-- One row per name that fits no node, with the labels that are most like it.
with unknown as (
    select unnest({{ named }}) as name
    except
    select unnest([text, label]) from {{ nodes }}
)

select
    name,
    (
        select arg_max(label, likeness, 3)
        from (
            select label, greatest(
                jaro_winkler_similarity(lower(name), lower(text)),
                jaro_winkler_similarity(lower(name), lower(label))
            ) as likeness
            from {{ nodes }}
        )
        where likeness > 0.85
    )
from unknown
order by name asc
{% endmacro %}
