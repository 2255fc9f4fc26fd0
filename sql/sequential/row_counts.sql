-- One row: the rows read, a time that is none, the likely returns among the rows that count, and
-- the rows skipped by reason.
select
    count(*),
{% if time.can_be_infinite %}
    (min(time) filter (
        where fate = 0 and {% if time.is_float %}not isfinite(time){% else %}time in ('infinity', '-infinity'){% endif %}

    ))::varchar,
{% else %}
    null,
{% endif %}
    count(*) filter (where may_be_return and fate = 0),
{% for fate in range(1, 5) %}
    count(*) filter (where fate = {{ fate }}),
{% endfor %}
    count(*) filter (where fate = 0 and item is null)
from {{ rows }}
