-- One row per item of each list, and one with no item for each list, which may be empty.
with entries as (
    select
        * exclude (item, time),
        unnest(item) as item,
        {% if not has_time %}generate_subscripts(item, 1) as {% endif %}time
    from {{ rows }}
)

select * {% if depth == 2 %}replace (unnest(item) as item) {% endif %}from entries
union all by name
select * exclude (item, time) from {{ rows }}
