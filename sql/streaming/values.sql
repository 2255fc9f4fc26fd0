-- One row per name, with the number that it spells. That of a time is in seconds.
select {{ column }}, {% if is_time %}epoch({{ value }}){% else %}{{ value }}{% endif %} from {{ names }}
