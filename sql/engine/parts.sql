-- One row per row of one part. Rows with the same key are in the same part.
select * from {{ relation }} where hash({{ key }}) % {{ parts }} = {{ part }}
