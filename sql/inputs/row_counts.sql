-- One row: the lines, the ranges of a whole-number key and item, the likely returns among those
-- that count, and the rows skipped by reason.
select
    count(*),
    {% if whole_key %}[min(key_1), max(key_1)]{% else %}null{% endif %},
    {% if whole_item %}if(count(item) = count(*), [min(item), max(item)], null){% else %}null{% endif %},
    {% if unheeded %}count(*) filter (where may_be_return and fate = 0){% else %}0{% endif %},
{% for fate in range(1, 7) %}
    {% if fate in fates %}count(*) filter (where fate = {{ fate }}){% else %}0{% endif %},
{% endfor %}
from {{ rows }}
