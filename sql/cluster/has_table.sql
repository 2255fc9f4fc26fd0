-- Whether the database has a table or view that this name, with any qualifiers, could mean.
select count(*) > 0
from information_schema.tables
where
    lower(table_name) = lower({{ parts[-1] }})
{% for qualifier in parts[:-1] %}
    and lower({{ qualifier }}) in (lower(table_catalog), lower(table_schema))
{% endfor %}
