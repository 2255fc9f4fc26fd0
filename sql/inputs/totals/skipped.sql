{# Finding the rows of a text file that are not data. #}
{% from 'inputs/rows.sql' import any_null %}
{% from 'inputs/totals/macros.sql' import is_total_word %}

{# A row's cells in these columns, as a list of text. #}
{% macro cell_list(rows, columns) -%}
{% if rows.is_ragged %}items{% else %}[{% for column in columns %}{{ column | name }}::varchar, {% endfor %}]{% endif %}
{%- endmacro %}

{# One row: whether the `label` column ever holds its heading, or a word such as Total, and whether
   some row has a key but no item. #}
{% macro signs(rows, label, heading, keys, item) -%}
select
    {% if label %}bool_or({{ label }} = {{ heading }}), bool_or({{ is_total_word(label) }}){% else %}false, false{% endif %},
    bool_or({% if item %}{{ item }} is null and not {{ any_null(keys) }}{% else %}false{% endif %})
from {{ rows }}
{%- endmacro %}

{# One row per row below a scratch table's first rows, with its cells. #}
{% macro tail(rows, columns, above) -%}
select {{ cell_list(rows, columns) }}
from {{ rows.relation }}
limit {{ rows.stored.row_count - above }} offset {{ above }}
{%- endmacro %}

{# One row per row of a text file, with its cells, and whether it is the header again. #}
{% macro cells(rows, headings) -%}
select
    source_row,
    cells,
    {{ headings | length > 1 }} and cells is not distinct from {{ headings.values() | list }}::varchar[] as is_header
from (select {{ rows.row_number }}, {{ cell_list(rows, headings) }} from {{ rows.relation }}) as listed(source_row, cells)
{%- endmacro %}

{# One row: whether some key with a letter in it has no item on any row. #}
{% macro has_odd_key(rows, key, item) -%}
select exists (
    select 1
    from {{ rows }}
    where {{ key }} in (select {{ key }} from {{ rows }} where {{ item }} is null and regexp_matches({{ key }}, '\pL'))
    group by {{ key }}
    having count({{ item }}) = 0
)
{%- endmacro %}

{# One row per row that is not data, or may not be. #}
{% macro skipped(cells, verdicts, footer) -%}
select source_row, bool_or(is_header) as is_header, bool_and(is_doubt) as is_doubt
from (
    select source_row, true as is_header, false as is_doubt from {{ cells }} where is_header
    union all
    select unnest({{ footer }}::bigint[]), false, true
{% if verdicts %}
    union all
    select source_row, false, is_total is not true from {{ verdicts }} where is_total or may_be_total
{% endif %}
)
group by source_row
{%- endmacro %}

{# One row: how many rows have this text in a column, or in its list. #}
{% macro uses(rows, column, text, is_list) -%}
select count(*) from {{ rows }} where {% if is_list %}list_contains({{ column }}, {{ text }}){% else %}{{ column }}::varchar = {{ text }}{% endif %}
{%- endmacro %}

{# One row: the repeated headers, the totals, and the first row in doubt, with its cells. #}
{% macro summary(skipped, cells) -%}
select
    count(*) filter (where skipped.is_header),
    count(*) filter (where not skipped.is_header),
    min(source_row) filter (where is_doubt),
    arg_min(cells, source_row) filter (where is_doubt)
from {{ skipped }} as skipped
inner join {{ cells }} using (source_row)
{%- endmacro %}

{# One row per row of data, in the file's order. #}
{% macro data(rows, skipped) -%}
select *
from {{ rows.relation }}
where {{ rows.row_number }} not in (select source_row from {{ skipped }})
order by {{ rows.row_number }} asc
{%- endmacro %}
