-- One row per batch taken in before. It is emptied if the source has it, with no row that counts.
select
    *,
{% if unseen %}
    batch in (select batch from {{ unseen }} except select batch from {{ gone }}) as is_emptied
{% else %}
    false as is_emptied
{% endif %}
from {{ batches }}
