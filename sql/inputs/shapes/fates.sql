-- One row: the rows that count, then those skipped, by reason.
select {% for fate in range(7) %}count(*) filter (where "sqlmine fate" = {{ fate }}), {% endfor %}

from {{ rows }}
