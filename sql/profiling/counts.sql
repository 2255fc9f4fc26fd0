{# Counting the values of some columns of one type. A column's `slot` is its place among them. #}
{% from 'profiling/macros.sql' import stacked %}

{% macro cells(rows, values, weight) %}
-- One row per row and column that has a value.
select *
from (select {{ stacked(values) }}{% if weight %}, nullif({{ weight }}, 'nan') as weight{% endif %} from {{ rows }})
where value is not null
{% endmacro %}

{% macro repeats(cells, sample) %}
-- One row: how many of the first values are like an earlier one.
select count(*) - count(distinct value) from (select value from {{ cells }} limit {{ sample }})
{% endmacro %}

{% macro hashes(cells, parts, part) %}
select hash(value) as hashed from {{ cells }} where {{ parts == 1 }} or hashed % {{ parts }} = {{ part }}
{% endmacro %}

{% macro counts(cells, repeated, weighted) %}
-- One row per slot and distinct value. A value whose hash is not `repeated` needs no grouping.
select slot, value, count(*) as count{% if weighted %}, sum(weight) as weight{% endif +%}
from {{ cells }}
{% if repeated %}
semi join {{ repeated }} on hash(value) = hashed
{% endif %}
group by slot, value
{% if repeated %}
union all
select slot, value, 1{% if weighted %}, weight{% endif +%}
from {{ cells }}
anti join {{ repeated }} on hash(value) = hashed
{% endif %}
{% endmacro %}

{% macro of_slot(counts, slot) -%}
select * from {{ counts }} where slot = {{ slot }}
{%- endmacro %}
