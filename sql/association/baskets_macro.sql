{% from 'association/macros.sql' import is_at_home, stored_table %}
{# Subqueries, not CTEs: with those, DuckDB 2.0 can hang when the macro is joined to a table. #}
{% set segment %}{% for column in leading %}{{ column | name }} as segment_{{ loop.index }}, {% endfor %}{% endset %}
(wanted_rule) as table
select {% for key in keys %}key_{{ loop.index }} as {{ key }}, {% endfor %}

from (
    select {% for key in keys %}{{ key }} as key_{{ loop.index }}, {% endfor %}{{ segment }}{{ item }} as item
    from {{ stored_table(source, destination, mined_from) }}
    where
        {% for key in required %}{{ key }} is not null and {% endfor %}{{ where or true }}
{% if quantity %}
        and ({{ quantity }} <= 0) is not true
{% endif %}
{% if max_width %}
    qualify count(distinct {{ item }}) over (partition by {% for key in keys %}{{ key }}, {% endfor %}1) <= {{ max_width }}
{% endif %}
) as lines
inner join (
    select {{ segment }}size, unnest(antecedent || consequent) as item
    from (select wanted_rule::uuid as id) as wanted {# Here, no column of ours can capture it. #}
    inner join {{ stored_table(rules, destination, mined_from) }} as stored on stored.rule_id = wanted.id
) as members
    on members.item = lines.item
{% for column in leading %}
    and members.segment_{{ loop.index }} is not distinct from lines.segment_{{ loop.index }}
{% endfor %}
where {{ is_at_home(destination, mined_from, run_id) }}
group by {% for key in keys %}key_{{ loop.index }}, {% endfor %}size
having count(distinct lines.item) = size
