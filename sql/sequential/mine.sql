{% from 'frequent/macros.sql' import numbers %}
{% from 'sequential/prune.sql' import subsequences %}
{# The filters after GSP: `keep`, `include`, `min_size` and `max_size`. #}

{# One row per sequence that the filters keep at some threshold: one above `beaten_at` and at most
   `strength`. A maximal sequence is beaten where a longer one becomes frequent. If any longer
   sequence beats it, one of a single item more does. #}
{% macro eligible(found, events, keep, contiguous, min_size, max_size) -%}
select
    segment,
    codes,
    size,
    count,
    strength,
    antecedent_count,
    consequent_count,
    {% if keep == 'maximal' %}coalesce(longer_count, 0){% else %}0{% endif %} as beaten_at
from {{ found }} as found
{% if keep != 'all' %}
left join (
    select shorter, max(count) as longer_count
    from {{ subsequences(found, contiguous) }}
    group by shorter
) on found.steps = shorter
{% endif %}
where size between {{ min_size }} and {{ max_size }}
{% if keep != 'all' %}
    and count > coalesce(longer_count, 0)
{% endif %}
{% if events.has_include %}
    and id in (
        select id
        from (select id, unnest(steps) >> 1 as code from {{ found }})
        semi join (from {{ events.items }} where is_included) using (code)
    )
{% endif %}
{%- endmacro %}

{# One row per segment (from 1) and threshold: the sequences that `top` gains when the threshold
   falls to that, less those that it loses because they are beaten. #}
{% macro histogram(eligible) -%}
select segment + 1, threshold, sum(change)
from (
    select segment, unnest([strength, beaten_at]) as threshold, unnest([1, -1]) as change
    from {{ eligible }}
    where size > 1
)
group by segment, threshold
{%- endmacro %}

{# One row per sequence to publish. #}
{% macro kept(eligible, min_counts) -%}
select segment, codes, size, count, antecedent_count, consequent_count
from (select *, {{ numbers(min_counts) }}[segment + 1] as min_count from {{ eligible }})
where strength >= min_count and beaten_at < min_count
{%- endmacro %}

{# One row: the number of sequences, and the size of the longest. #}
{% macro summary(kept) -%}
select count(*), coalesce(max(size), 0) from {{ kept }}
{%- endmacro %}

{# One row per step of each pattern that is a side of a kept sequence's rule, in order. #}
{% macro sides(found, kept) -%}
select size, step
from (
    select size, id, unnest(steps) as step, generate_subscripts(steps, 1) as place
    from {{ found }}
    where codes in (select unnest([codes[:-2], codes[-1:]]) from {{ kept }})
)
order by size asc, id asc, place asc
{%- endmacro %}

{# One row per kept pattern, with the counts of its rule's sides taken from `sides`. #}
{% macro with_sides(kept, sides) -%}
select kept.* replace (coalesce(earlier.count, 0) as antecedent_count, later.count as consequent_count)
from {{ kept }} as kept
left join {{ sides }} as earlier on earlier.codes = kept.codes[:-2]
inner join {{ sides }} as later on later.codes = kept.codes[-1:]
{%- endmacro %}
