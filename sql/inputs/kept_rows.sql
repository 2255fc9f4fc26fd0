-- One row per line that counts.
select * from {{ rows }}{% if any_skipped %} where fate = 0{% endif %}
