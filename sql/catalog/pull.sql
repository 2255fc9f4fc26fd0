{# In DuckDB: copies of what another database holds. #}

{% macro stub(has_rows) %}
-- One row, if the table that it stands for has any.
select 1 as stub where {{ has_rows }}
{% endmacro %}

{% macro add_runs(log, rows) %}
insert into {{ log }} by name
select * from {{ rows }} anti join {{ log }} using (run_id)
{% endmacro %}
