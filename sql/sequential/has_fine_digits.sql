-- One row: whether `time` loses digits of the text that fine_time.sql can keep.
select
{% if type == 'DOUBLE' %}
    bool_or(len(trim({{ column }}::varchar)) > 15) and bool_and(
        {{ time }} is null or regexp_full_match(trim({{ column }}::varchar), '-?\d{1,20}(\.\d{1,18})?')
            and try_cast({{ column }}::varchar as double) = {{ time }}
    )
{% else %}
    bool_or(regexp_matches({{ column }}::varchar, ':\d\d[.,]\d{6}0*[1-9]'))
{% endif %}
from {{ source }}
