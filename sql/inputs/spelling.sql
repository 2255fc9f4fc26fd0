{# Values that can be spelled in several ways. #}
{% from 'inputs/macros.sql' import folded, plain_lower %}

{% macro groups(items, most) %}
-- One row per item that has several spellings, the most common first, with the number of such items.
with spelled as (select item, rank, {{ folded('item' | name) }} as folded from {{ items }})

select list(item order by rank asc), count(*) over ()
from spelled
where folded in (select folded from spelled group by folded having count(*) > 1)
group by folded
order by min(rank) asc
limit {{ most }}
{% endmacro %}

{% macro respell(lines, items) %}
-- One row per line, with its item in the most common spelling.
select lines.* replace (spellings.usual as item)
from {{ lines }} as lines
left join (
    select item, arg_min(item, rank) over (partition by {{ folded('item' | name) }}) as usual
    from {{ items }}
) as spellings on lines.item = spellings.item
{% endmacro %}

{% macro keys(key, source) %}
-- One row, if some keys differ only in case, spacing, punctuation or the width of their letters:
-- the first such keys, and the number of such groups.
with keys as (select distinct {{ key }} as key from {{ source }})

select list(key order by key asc), count(*) over ()
from keys
group by regexp_replace({{ plain_lower('key' | name) }}, '[\s\p{Z}.,]+', '', 'g')
having count(*) > 1
order by min(key) asc
limit 1
{% endmacro %}

{% macro one_spelling(floats, loose, lines) %}
-- One row per line. Of the spellings that compare as equal, each column has the first by its bytes.
select lines.* replace (
{% for column in floats %}
    if(lines.{{ column }} = 0, 0, nullif(lines.{{ column }}, 'nan')) as {{ column }},
{% endfor %}
{% for column, type in loose.items() %}
    decode(spellings_{{ loop.index }}.first)::{{ type | safe }} as {{ column | name }},
{% endfor %}
)
from {{ lines }} as lines
{% for column in loose %}
left join (
    select {{ column | name }} as value, min(encode({{ column | name }}::varchar)) as first from {{ lines }} group by 1
) as spellings_{{ loop.index }} on lines.{{ column | name }} = spellings_{{ loop.index }}.value
{% endfor %}
{% endmacro %}

{% macro compare_loosely(lines, columns) %}
-- One row: for each column, whether its collation makes different texts equal.
select
{% for column in columns %}
    {{ column }} = 'á' or {{ column }} = 'A' or {{ column }} = 'A' || chr(769),
{% endfor %}
from (
    select {% for column in columns %}{{ column }}, {% endfor %}from {{ lines }} where false
    union all
    select {% for column in columns %}'Á', {% endfor +%}
)
{% endmacro %}
