{% from 'frequent/describing.sql' import fingerprint %}
-- One row per frequent itemset, with its number. Unread columns cost nothing.
select (stored.rowid{% if first %} - {{ first }}{% endif %})::integer as id, stored.*{% if dictionary %}, {{ fingerprint() }} as fingerprint{% endif %}

from {{ stored }} as stored
{% if dictionary %}
cross join {{ dictionary }}
{% endif %}
