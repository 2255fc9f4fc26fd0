{% from 'inputs/macros.sql' import item_text %}

{% macro sizes(width, lines) %}
-- One row per segment.
select {% for place in range(1, width + 1) %}carried_{{ place }}, {% endfor %}count(distinct basket) as basket_count
from {{ lines }}
group by all
{% endmacro %}

{% macro numbered(types, sizes) %}
-- One row per segment. `seed` is its values as a JSON list of texts, for its patterns' ids.
{% set values %}{% for type in types %}carried_{{ loop.index }}{% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
select
    (row_number() over (order by ({{ values }}) asc nulls last))::integer as segment,
    {{ values }},
    sum(basket_count)::bigint as basket_count,
    to_json([
{% for type in types %}
        {{ item_text(('carried_%d' % loop.index) | name, type) }},
{% endfor %}
    ])::varchar as seed
from {{ sizes }}
group by {{ values }}
{% endmacro %}

{% macro basket_counts(segments) %}
select basket_count from {{ segments }} order by segment asc
{% endmacro %}
