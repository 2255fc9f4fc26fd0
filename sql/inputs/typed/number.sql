{% set text = "nullif(trim(" | safe + column + "::varchar), '')" | safe %}
{% if is_plain %}
{{ text }}::{{ type | safe }}
{%- else %}
(
    regexp_replace(
        replace(regexp_replace({{ text }}, '[A-Z]{3}', ''), {{ grouping }}, '').replace(',', '.'),
        '^[^\d.]+|[^\d.eE+-]|[^\d]+$', '', 'g'
    )::double
    * if(regexp_matches({{ text }}, '^\D*[-−(]|-$'), -1, 1)
    / if(contains({{ text }}, '%'), 100, 1)
)
{%- endif %}
