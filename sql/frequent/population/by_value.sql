{% from 'inputs/macros.sql' import by_value %}
-- One row per name and node that are the same number, with the node's text.
select name, text
from (select unnest({{ named }}) as name)
inner join {{ nodes }} on {{ by_value('name' | name) }} = {{ by_value('text' | name) }}
