{% from 'inputs/typed/macros.sql' import parsed_time %}
{{ parsed_time('trim(' | safe + column + '::varchar)' | safe, formats) }}::{{ type | safe }}
