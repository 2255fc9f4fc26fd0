-- One row per flag: its batches, their baskets and their lines.
select unnest([
{% for flag in ('is_counted', 'is_new', 'is_changed', 'is_smaller', 'is_dropped', 'expires', 'is_lost', 'is_ignored', 'is_forgotten', 'is_removed', 'enters', 'leaves', 'is_recent') %}
    {% set old = 'old_' if flag == 'leaves' else '' %}
    {
        'flag': {{ flag }},
        'batches': count(*) filter (where {{ flag | name }}),
        'baskets': coalesce(sum({{ (old ~ 'basket_count') | name }}) filter (where {{ flag | name }}), 0),
        'lines': coalesce(sum({{ (old ~ 'line_count') | name }}) filter (where {{ flag | name }}), 0)
    },
{% endfor %}
], recursive := true)
from {{ plan }}
