-- One row per cell of these columns.
select
    unnest(range({{ columns | length }})) as position,
    unnest([{% for column in columns %}{{ column | name }}::varchar, {% endfor %}]) as text
from {{ source }}
