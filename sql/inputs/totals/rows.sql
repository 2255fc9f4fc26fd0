{# Totals in a file with a row per basket. #}
{% from 'inputs/totals/macros.sql' import is_figure, says_total %}

{% macro candidates(cells) %}
-- One row per row of a table that may be a total: a heading and then only figures. It is the last
-- row, or a word says that it is one.
with filled as (
    select source_row, cells from {{ cells }} where not is_header and list_count(cells) > 0
)

select
    source_row,
    row_number() over (order by source_row asc) as place,
    cells,
    true as has_item,
    {{ says_total('cells[1]' | safe) }} as is_named,
    source_row = (select max(source_row) from filled) as is_last
from filled
where
    case when is_named or is_last then
        {{ is_figure('cells[1]' | safe) }} is not true
        and list_bool_and(list_transform(cells[2:], lambda cell: {{ is_figure('cell' | name) }}))
    end
{% endmacro %}

{% macro verdicts(last_heading, candidates, sums) %}
-- One row per candidate in a table: whether it is a total, and whether it may be one. A few small
-- numbers add up by chance, so some total must sum at least three rows, and five cells. Even
-- then it is only a doubt, unless a word marks one such row, or it has the last column's heading.
with judged as (
    select
        source_row,
        is_named,
        any_value(cells[1]) = {{ last_heading }} as is_corner,
        bool_and(adds_up) as adds_up,
        max(row_count) as row_count,
        coalesce(sum(terms) filter (where terms > 1), 0) as terms,
        is_last and bool_or(is_greatest) as ends_with_greatest
    from {{ candidates }}
    inner join {{ sums }} using (place)
    group by source_row, is_named, is_last
),

compared as (
    select
        *,
        adds_up and row_count > 0 and bool_or(adds_up and row_count >= 3 and terms >= 5) over ()
            and (bool_and(adds_up) over () or (row_count >= 3 and terms >= 5 and ends_with_greatest)) as is_sum
    from judged
)

select
    source_row,
    is_sum and bool_or(is_sum and (is_named or is_corner)) over () as is_total,
    is_sum or (is_named and (
        (bool_and(adds_up) over named and max(row_count) over named > 1)
        or (ends_with_greatest and row_count > 1)
        or (ends_with_greatest and not adds_up and count(*) over named = 1)
    )) as may_be_total
from compared
window named as (partition by is_named)
{% endmacro %}
