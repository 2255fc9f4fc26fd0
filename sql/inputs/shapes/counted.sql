-- One row per row that counts.
select * from {{ rows }}{% if any_skipped %} where "sqlmine fate" = 0{% endif %}
