-- One row: the lines, and the ranges of a whole-number key and item. Then, among the lines that
-- count, the likely returns and those with no item. Then the rows skipped, by reason.
select
    count(*),
    {% if whole_key %}[min(key_1), max(key_1)]{% else %}null{% endif %},
    {% if whole_item %}if(count(item) = count(*), [min(item), max(item)], null){% else %}null{% endif %},
    {% if unheeded %}count(*) filter (where may_be_return and skip_reason = 0){% else %}0{% endif %},
    {% if is_event %}count(*) filter (where item is null and skip_reason = 0){% else %}0{% endif %},
{% for reason in skips %}
    count(*) filter (where skip_reason = {{ loop.index }}),
{% endfor %}
from {{ rows }}
