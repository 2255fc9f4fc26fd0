{% from 'inputs/macros.sql' import by_value %}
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
