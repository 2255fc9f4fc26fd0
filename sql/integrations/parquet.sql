-- Writes the file, with the table's comment in its metadata. One row: the number written.
copy (
    select
    {% for column in columns %}
        {{ column | name }}{% if column in casts %}::{{ casts[column] }}{% endif %} as {{ column | name }},
    {% endfor %}
    from {{ rows }}
) to {{ file }} (format parquet, kv_metadata {'comment': {{ comment }}})
