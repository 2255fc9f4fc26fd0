{# Sources with a column per item. #}
{% from 'inputs/macros.sql' import is_present, quantity %}
{% from 'inputs/totals/macros.sql' import says_total %}

{% macro cells(columns, source) %}
-- One row per cell of these columns.
select
    unnest(range({{ columns | length }})) as position,
    unnest([{% for column in columns %}{{ column | name }}::varchar, {% endfor %}]) as text
from {{ source }}
{% endmacro %}

{% macro only_flags(cells) %}
-- One row: whether no cell holds anything but a flag.
select count(*) = 0
from (
    select 1
    from {{ cells }}
    where lower(text) not in ('0', '1', '0.0', '1.0', 'true', 'false', 't', 'f')
    limit 1
)
{% endmacro %}

{% macro flag_survey(words, cells) %}
-- One row per column. Its columns are the fields of `_FlagSurvey`.
select
    position,
    min(text) filter (where amount is null and not is_word),
    count(text),
    coalesce(bool_and(is_word or amount in (0, 1) or isnan(amount)), true),
    bool_and(regexp_full_match(text, '\d+(\.0+)?')) is true,
    max(amount) - min(amount) + 1 = count(text)
from (
    select *, {{ quantity('text' | name) }} as amount, list_contains({{ words + ('',) }}, lower(trim(text))) as is_word
    from (select distinct position, text from {{ cells }})
)
group by position
order by position asc
{% endmacro %}

{% macro total_column(columns, source) %}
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
{% endmacro %}

{# A row's items, as a list of the names of the columns that are set. #}
{% macro items(by_type, source, yes) -%}
{# One test for a whole list of cells: thousands of tests take DuckDB seconds to plan. #}
list_concat(
{% for type, columns in by_type.items() %}
    list_where(
        [{% for column in columns %}{{ source.headings.get(column) or column }}, {% endfor %}],
        list_transform(
            [{% for column in columns %}{{ column | name }}, {% endfor %}],
            lambda cell: coalesce({{ is_present('cell' | name, type, yes) }}, false)
        )
    ),
{% endfor %}
    {% if source.present %}{{ source.present | name }}, {% endif %}[]::varchar[], []::varchar[]
)
{%- endmacro %}
