{# `order` holds each column, and whether it descends. The table is called `stored`. #}
{% macro keys(order) -%}
{% for column, descends in order %}
stored.{{ column | name }} {% if descends %}desc{% else %}asc{% endif %} nulls last{% if not loop.last %}, {% endif %}
{% endfor %}
{%- endmacro %}

{% macro first(table, columns, numbers, segments, order, limit) %}
-- One row per row to show, best first, with any list as text. Segments take turns.
select
{% for column, type in columns.items() %}
    {% if column in numbers %}
    {{ column | name }}{% if type.startswith('DECIMAL') %}::double{% endif %},
    {% elif type.endswith(']') %}
    array_to_string({{ column | name }}[:100]::varchar[], ', ') || if(len({{ column | name }}) > 100, ', …', ''),
    {% else %}
    {{ column | name }}{% if type != 'BOOLEAN' or column in segments %}::varchar{% endif %},
    {% endif %}
{% endfor %}
from {{ table }} as stored
{% if order %}
order by
    {% if segments %}
    row_number() over (
        partition by {% for column in segments %}stored.{{ column | name }}{% if not loop.last %}, {% endif %}{% endfor %}

        order by {{ keys(order) }}
    ),
    {% endif %}
    {{ keys(order) }}{% for column in segments %}, stored.{{ column | name }}{% endfor %}

{% endif %}
limit {{ limit }}
{% endmacro %}

{% macro with_shortlist(table, shortlist, id) %}
-- One row per pattern of a table or of its shortlist, which may reach beyond the table.
select * from {{ shortlist }}
union all by name
select * from {{ table }} anti join {{ shortlist }} using ({{ id | name }})
{% endmacro %}

{% macro placed(rows, order, is_ranked, by_evidence, has_size) %}
-- One row per row, with its place: the shortlist, then those most clearly above their baseline.
-- Each further item halves that evidence, or every strong pair would bring its padded rules along.
select *, row_number() over (
    order by
        {% if is_ranked %}stored.rank asc nulls last,{% endif +%}
{% if by_evidence %}
        case when stored.adjusted_lift > 1
            then stored.count * (ln(stored.adjusted_lift) - 1 + 1 / stored.adjusted_lift)
        end{% if has_size %} * 0.5 ** stored.size{% endif %} desc nulls last,
{% endif %}
        {{ keys(order) }}{% if order %}, {% endif %}true
) as sqlmine_place
from {{ rows }} as stored
{% endmacro %}

{# A row for each item of a pattern's sides, and one more, so that a row with none is not lost. #}
{% macro each_item(sides) -%}
unnest([''] {% for side in sides %} || coalesce(flatten({{ side }}), []){% endfor %})
{%- endmacro %}

{% macro best(placed, sides, segments, is_ranked, limit) %}
-- One row per row that a page has room for. The shortlist comes first. Then each item of each
-- segment has its best row, then its second best, and so on.
with turns as (
    select sqlmine_place, row_number() over (
        partition by {% for column in segments %}{{ column | name }}, {% endfor %}sqlmine_item order by sqlmine_place asc
    ) as sqlmine_turn
    from (
        select *, {{ each_item(sides) }} as sqlmine_item
        from {{ placed }}
    )
)

select stored.*
from {{ placed }} as stored
inner join (select sqlmine_place, min(sqlmine_turn) as sqlmine_turn from turns group by all) using (sqlmine_place)
order by {% if is_ranked %}rank is null, {% endif %}sqlmine_turn asc, sqlmine_place asc
limit {{ limit }}
{% endmacro %}

{% macro omitted(placed, held, sides, segments, has_items) %}
-- One row per segment with rows that are not held: its values, their number, and perhaps their items.
select
    [{% for column in segments %}{{ column | name }}::varchar, {% endfor %}]::varchar[],
    count(distinct sqlmine_place),
    {% if has_items %}list(distinct sqlmine_item order by sqlmine_item asc){% else %}null{% endif +%}
from (
    select *, {{ each_item(sides) }} as sqlmine_item
    from {{ placed }} anti join {{ held }} using (sqlmine_place)
)
group by 1
order by 1
{% endmacro %}

{% macro earlier_run(changes) %}
-- One row: the run that the changes look back to, or NULL.
select any_value(old_run_id)::varchar from {{ changes }}
{% endmacro %}
