{% from 'sequential/macros.sql' import is_named, subsequences %}
-- One row per pattern that the filters keep at some threshold: one above `beaten_at` and at most
-- `strength`. If any longer pattern beats it, one of a single item more does.
select
    segment,
    codes,
    size,
    count,
    strength,
    antecedent_count,
    consequent_count,
    {% if options.keep == 'maximal' %}coalesce(longer_count, 0){% else %}0{% endif %} as beaten_at
from {{ found }} as found
{% if options.keep != 'all' %}
left join (
    select shorter, max(count) as longer_count
    from {{ subsequences(found, contiguous=options.has_reach) }}
    group by shorter
) on found.steps = shorter
{% endif %}
where size >= {{ options.min_size or 1 }}
{% if options.max_size %}
    and size <= {{ options.max_size }}
{% endif %}
{% if options.keep != 'all' %}
    and count > coalesce(longer_count, 0)
{% endif %}
{% if events.include %}
    and id in (
        select id
        from (select id, unnest(steps) >> 1 as code from {{ found }})
        semi join (from {{ events.items }} where {{ is_named(events.include, events.item_type) }}) using (code)
    )
{% endif %}
