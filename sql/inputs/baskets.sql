{# Numbering the baskets of some lines. #}
{% from 'inputs/macros.sql' import key_columns, same_key %}

{% macro keys(lines, key_count) %}
-- One row per basket, with its key and its number.
select {{ key_columns(key_count) }}, (row_number() over () - 1)::integer as basket
from (select distinct {{ key_columns(key_count) }} from {{ lines }})
{% endmacro %}

{% macro numbered(lines, keys, key_count) %}
-- One row per line, with its basket's number.
select keys.basket, lines.*
from {{ lines }} as lines
inner join {{ keys }} as keys on {{ same_key(key_count) }}
{% endmacro %}

{% macro shifted(lines, low) %}
-- One row per line, with its whole-number key, counted from the lowest, as its basket's number.
select (key_1::bigint - ({{ low }}))::integer as basket, * from {{ lines }}
{% endmacro %}

{% macro key_range(low, high) %}
-- One row per whole-number key in this range, with the number that `shifted` gives it.
select range + ({{ low }}) as key_1, range::integer as basket from range({{ high - low + 1 }})
{% endmacro %}

{% macro count_keys(lines, low, high) %}
-- One row: the number of distinct keys, from one bit for each whole number in their range.
select bit_count(bitstring_agg(key_1::bigint, {{ low }}, {{ high }})) from {{ lines }}
{% endmacro %}

{% macro used_keys(keys, lines, columns) %}
-- One row per basket of these lines, with its key in the source's types.
select basket, {% for _, type in columns %}key_{{ loop.index }}::{{ type | safe }} as key_{{ loop.index }}, {% endfor +%}
from {{ keys }}
semi join {{ lines }} using (basket)
{% endmacro %}

{% macro wide(lines, max_width, shape) %}
-- One row per basket of too many items. Only those with too many lines need a distinct count.
select basket, count(*) as line_count, count({% if shape == 'lines' %}*{% else %}distinct source_row{% endif %}) as row_count
from {{ lines }}
where basket in (select basket from {{ lines }} group by basket having count(*) > {{ max_width }})
group by basket
having count(distinct item) > {{ max_width }}
{% endmacro %}

{% macro totals(baskets) %}
-- One row: the lines of the wide baskets, and the source's rows that gave them.
select sum(line_count)::bigint, sum(row_count)::bigint from {{ baskets }}
{% endmacro %}

{% macro without(lines, baskets) %}
-- One row per line of the other baskets.
select * from {{ lines }} anti join {{ baskets }} using (basket)
{% endmacro %}

{% macro carried(lines, items, width) %}
-- One row per line, with or without an item, and with the columns that are kept beside it.
select lines.basket, items.rank, {% for place in range(1, width + 1) %}lines.carried_{{ place }}, {% endfor +%}
from {{ lines }} as lines
left join {{ items }} as items on lines.item = cast_to_type(items.item, lines.item)
{% endmacro %}

{% macro line_count(items) %}
select coalesce(sum(line_count), 0)::bigint from {{ items }}
{% endmacro %}

{% macro listlike_item(items) %}
-- One row: an item that looks like a list, or NULL.
select min(item) from {{ items }} where regexp_matches(item, '[,;|\t]|^\[.*\]$')
{% endmacro %}
