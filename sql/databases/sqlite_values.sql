{# Finding what a SQLite query's columns hold, since each value there has a type of its own. #}

{% macro view(rows) %}
-- Only a table or a view can be asked for its columns' declared types.
create temp view sqlmine_source as {{ rows }}
{% endmacro %}

{% macro drop_view() %}
drop view temp.sqlmine_source
{% endmacro %}

{% macro readings() %}
-- One row per column of that view: its key in readings.toml.
select name, case
    when type like '%date%' or type like '%timestamp%' then 'date'
    when type like 'time%' then 'time'
    when type in ('', 'BLOB') or type like '%char%' or type like '%text%' or type like '%clob%' then 'text'
    else 'number'
end
from pragma_table_info('sqlmine_source', 'temp')
{% endmacro %}

{% macro text_in(rows, column) %}
-- One row if the column holds any text: the start of such a value.
select substr({{ column | name }}, 1, 40) from ({{ rows }}) where typeof({{ column | name }}) = 'text' limit 1
{% endmacro %}

{% macro filled(column) -%}
nullif({{ column | name }} collate rtrim, '')
{%- endmacro %}

{% macro values(rows, columns, most) %}
-- One row: for each column, the type that holds all of its values, or "mixed". Numbers sort before
-- text, and text before blobs. A real holds whole numbers only up to `most`. A blank is no value.
select
{% for column in columns %}
    {% set cell = column | name %}
    {% set highest %}typeof(max({{ filled(column) }})){% endset %}
    case
        when {{ highest }} in ('text', 'blob') then iif(typeof(min({{ cell }})) = {{ highest }}, {{ highest }}, 'mixed')
        when {{ highest }} = 'null' then 'text'
        when not max(typeof({{ cell }}) = 'real') then 'integer'
        when max({{ cell }} not between {{ -most }} and {{ most }} and typeof({{ cell }}) = 'integer') then 'mixed'
        else 'real'
    end{% if not loop.last %},{% endif +%}
{% endfor %}
from ({{ rows }})
{% endmacro %}

{% macro sent(rows, types) %}
-- A row that has each column's type, then one row per row of the query. Mixed values are text.
select {% for column, type in types.items() %}cast('' as {{ type.replace('mixed', 'text') | safe }}) as {{ column | name }}{% if not loop.last %}, {% endif %}{% endfor +%}
union all
select
{% for column, type in types.items() %}
    {% set cell = column | name %}
    {% if type == 'mixed' %}
    case
        when typeof({{ cell }}) in ('text', 'null') then {{ cell }}
        when typeof({{ cell }}) = 'real' and cast({{ cell }} || '' as real) <> {{ cell }} then printf('%!.17g', {{ cell }})
        else quote({{ cell }})
    end
    {% elif type == 'text' %}
    {{ cell }}
    {% else %}
    {{ filled(column) }}
    {% endif %}
    {% if not loop.last %},{% endif +%}
{% endfor %}
from ({{ rows }})
{% endmacro %}
