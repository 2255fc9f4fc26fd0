(
    timestamp '1899-12-30'
    + to_seconds(round(86400 * replace(nullif(trim({{ column }}::varchar), ''), ',', '.')::double))
)::{{ type | safe }}
