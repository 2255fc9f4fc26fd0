{# The statements behind a workspace's scratch tables. #}

{% macro create(table, query) %}
create temporary table {{ table }} as
{{ query }}
{% endmacro %}

{% macro insert(table, query) %}
insert into {{ table }}
{{ query }}
{% endmacro %}

{% macro drop(tables) %}
{% for table in tables %}
drop table if exists {{ table }};
{% endfor %}
{% endmacro %}

{% macro select(relation) %}
select * from {{ relation }}
{% endmacro %}

{% macro union(relations) %}
{% for relation in relations %}
select * from {{ relation }}{% if not loop.last %} union all{% endif +%}
{% endfor %}
{% endmacro %}

{% macro count(relation) %}
select count(*) from {{ relation }}
{% endmacro %}

{% macro describe(relation) %}
describe select * from {{ relation }}
{% endmacro %}
