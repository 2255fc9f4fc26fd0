{% from 'streaming/macros.sql' import key_text, listed %}
-- One row per line that the source has of the batches that are new or changed.
select
    (dense_rank() over (partition by batch order by {{ listed(incoming.keys) }}) - 1)::integer as basket,
    batch,
    {{ listed(incoming.values) }},
    {{ key_text(incoming.basket_keys) }} as basket_key
from {{ incoming.lines }}
where batch in (select batch from {{ plan }} where is_taken)
