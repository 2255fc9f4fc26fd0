{% from 'inputs/totals/macros.sql' import is_total_word %}
-- One row about a text file's stored rows. Its columns are the figures of `Survey`.
select
    count(*) filter (where {{ is_empty }}),
    count(*) filter (where {{ has_no_key }} and not {{ is_empty }}),
    {% if item %}count(*) filter (where {{ item }} is null and not {{ has_no_key }}){% else %}0{% endif %},
{% if label %}
    bool_or({{ label }} = {{ heading }}),
    bool_or({{ is_total_word(label) }}),
{% else %}
    false,
    false,
{% endif %}
from {{ rows }}
