{% macro parquet(paths, by_folder) %}
-- One row per row of these files. If `by_folder`, a folder such as year=2024 adds a column.
select * from read_parquet({{ paths }}, union_by_name = true{% if not by_folder %}, hive_partitioning = false{% endif %})
{% endmacro %}

{% macro json(paths, by_folder, is_gzip, types) %}
-- One row per record. Unless `types` is given, they come from every record, and only ISO text is
-- taken for a time.
select *
from read_json(
    {{ paths }}, {% if is_gzip %}compression = 'gzip',{% endif %}{% if not by_folder %} hive_partitioning = false,{% endif %}

{% if types %}
    columns = { {% for column, type in types.items() %}{{ column }}: {{ type }}, {% endfor %}},
    records = {{ 'false' if types | list == ['json'] else 'true' }},
{% else %}
    sample_size = -1, maximum_sample_files = -1, union_by_name = true,
    map_inference_threshold = -1, field_appearance_threshold = 0,
{% endif %}
    dateformat = '%Y-%m-%dT', timestampformat = '%Y-%m-%dT%H:%M:%S'
)
{% endmacro %}

{% macro is_rounded(records, column, is_list) %}
-- One row: whether the column holds a number past 2^53, where doubles no longer tell all apart.
select max(abs(number)) >= 2 ** 53
from (select {% if is_list %}unnest{% endif %}({{ column | name }}) as number from {{ records }})
{% endmacro %}
