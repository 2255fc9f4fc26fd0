-- One row per segment and size of rule: the logarithm of the number of tests that it shares the
-- significance level with. That is the number of sizes, times the rules that it could form.
with items as (
    select segment, count(count) as m from {{ dictionary }} group by segment
),

widths as (
{% if widest is none %}
    select segment, max(widest) as widest from {{ by_segment }} group by segment
{% else %}
    select 1 as segment, {{ widest }} as widest
{% endif %}
)

select
    segment,
    size,
    ln(greatest(least(widest + {{ more_width }}, {{ max_size }}) - 1, 1))
    + lgamma(m + 1) - lgamma(size + 1) - lgamma(m - size + 1) + log_splits as log_tests
from items
inner join widths using (segment)
inner join (
    select unnest({{ log_splits }}) as log_splits, unnest(range(2, {{ log_splits | length + 2 }})) as size
) on size <= m
