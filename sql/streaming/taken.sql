-- One row per line of the batches that are new or changed.
select
    (dense_rank() over (partition by batch order by {% for key in keys %}{% if not loop.first %}, {% endif %}{{ key }}{% endfor %}) - 1)::integer as basket,
{% for column in columns %}
    {{ column }},
{% endfor %}
from {{ incoming }}
where batch in (select batch from {{ plan }} where is_taken)
