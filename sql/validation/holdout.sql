{% from 'validation/macros.sql' import seeded_key %}
{# Splitting the baskets in two: see validation/holdout.py. The first three give one row per basket,
   with its key, the `place` to sort it by, and that place as it is `shown` to users. #}

{% macro at_random(keys, columns, seed) %}
select *, md5_number({{ seeded_key(seed, columns) }}) as place, null as shown from {{ keys }}
{% endmacro %}

{% macro by_time(keys, lines, time) %}
select *, place as shown
from {{ keys }}
inner join (select basket, min({{ time }}) as place from {{ lines }} group by basket) using (basket)
{% endmacro %}

{% macro serial_number() -%}
try_cast(regexp_extract(key_1::varchar, '^\D*(\d+)$', 1) as hugeint)
{%- endmacro %}

{% macro by_key(keys, is_serial) %}
select *, {% if is_serial %}{{ serial_number() }}{% else %}key_1{% endif %} as place, key_1 as shown from {{ keys }}
{% endmacro %}

{% macro stray_key(keys) %}
-- One row: NULL if every key is the same text and then a number, as in INV-9 and INV-10.
with keys as (
    select key_1::varchar as text, rtrim(text, '0123456789') as prefix, {{ serial_number() }} as number
    from {{ keys }}
)

select min(text) from keys where number is null or prefix <> (select min(prefix) from keys)
{% endmacro %}

{% macro sides(placed, wanted) %}
-- One row per basket. The last so many are held out, with any that tie with them.
select *, place is not null and rank() over (order by place desc nulls last) <= {{ wanted }} as is_held
from {{ placed }}
{% endmacro %}

{% macro held(sides) %}
-- One row: the baskets that are held out, and where they begin.
select count(*), arg_min(shown, place)::varchar from {{ sides }} where is_held
{% endmacro %}

{% macro keys(sides, is_held) %}
select * exclude (place, shown, is_held) from {{ sides }} where is_held = {{ is_held }}
{% endmacro %}

{% macro ranks(lines, keys) %}
-- One row per item of these baskets, with its rank among them.
select
    rank as old_rank,
    count(*) as line_count,
    (row_number() over (order by count(*) desc, rank asc))::integer as new_rank
from {{ lines }}
semi join {{ keys }} using (basket)
group by rank
{% endmacro %}

{% macro lines(lines, keys, ranks) %}
-- One row per line of these baskets, even if it has no item.
select lines.* replace (new_rank as rank)
from {{ lines }} as lines
semi join {{ keys }} using (basket)
left join {{ ranks }} on old_rank = rank
{% endmacro %}

{% macro items(items, ranks) %}
select new_rank as rank, item, ranks.line_count from {{ items }} inner join {{ ranks }} as ranks on old_rank = rank
{% endmacro %}

{% macro labels(labels, ranks) %}
select new_rank as rank, label from {{ labels }} inner join {{ ranks }} on old_rank = rank
{% endmacro %}

{% macro as_written(output) %}
select {% for column in output.columns %}{{ column | name }}, {% endfor %}from {{ output.query }}
{% endmacro %}
