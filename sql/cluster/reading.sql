{# Reading a source on Spark's executors, and ranking the items of all the parts. #}

{% macro has_table(parts) %}
-- Whether the database has a table or view that this name, with any qualifiers, could mean.
select count(*) > 0
from information_schema.tables
where
    lower(table_name) = lower({{ parts[-1] }})
{% for qualifier in parts[:-1] %}
    and lower({{ qualifier }}) in (lower(table_catalog), lower(table_schema))
{% endfor %}
{% endmacro %}

{% macro time_zone() %}
select current_setting('TimeZone')
{% endmacro %}

{% macro item_counts(label, baskets) %}
-- One row per item of a part, and name that its lines give it.
{% if label %}
select item, {{ label }}::varchar as label, count(*) as line_count
from {{ baskets.carried }}
inner join (select rank, item from {{ baskets.items }}) using (rank)
group by all
{% else %}
select item, line_count from {{ baskets.items }}
{% endif %}
{% endmacro %}

{% macro spelled(counts) %}
-- One row per row of the parts' item counts. `spelled` stays as it is when spellings are merged.
select *, item as spelled from {{ counts }}
{% endmacro %}

{% macro ranks(counts, items) %}
-- One row per item as the parts spell it, with its rank among all the baskets.
select distinct spelled as item, rank from {{ counts }} inner join {{ items }} using (item)
{% endmacro %}

{% macro renumber(lines, own_items, ranks) %}
-- One row per line of a part, with its item's rank among all the baskets in place of its own.
select lines.* replace (ranks.rank as rank)
from {{ lines }} as lines
left join (
    select own.rank as own_rank, whole.rank
    from {{ own_items }} as own
    inner join {{ ranks }} as whole using (item)
) as ranks on lines.rank = ranks.own_rank
{% endmacro %}
