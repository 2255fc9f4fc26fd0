{% from 'inputs/macros.sql' import quantity %}
{% from 'inputs/totals/macros.sql' import says_total %}
-- One row: whether the last of these columns is the sum of the others in every row, the rows in
-- which it sums several, and whether its name says that it is a total.
select
    bool_and(abs(coalesce(amounts[-1], 0) - coalesce(list_sum(amounts[:-2]), 0)) < 1e-6),
    count(*) filter (where len(list_filter(amounts[:-2], lambda amount: amount <> 0)) > 1),
    {{ says_total(columns[-1]) }}
from (
    select list_transform(
        [{% for column in columns %}{{ column | name }}::varchar, {% endfor %}],
        lambda cell: {{ quantity('cell' | name) }}
    ) as amounts
    from {{ source }}
)
