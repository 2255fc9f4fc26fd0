-- One row: the rows that count, then those skipped, by reason.
select {% for fate in range(6) %}count(*) filter (where "sqlmine fate" = {{ fate }}), {% endfor %}

from {{ rows }}
