{% from 'association/macros.sql' import best_first %}
{% from 'inputs/macros.sql' import by_value %}
{# The DuckDB table macros NAME_recommend and NAME_baskets, each from its parameters on. #}

{# The database of a macro's tables. That is the current one, so that the file may
   be renamed, unless the caller has only attached the file, under the name that it had. #}
{% macro home(destination, mined_from) -%}
if(current_database() in ('memory', {{ mined_from }}), {{ destination.database }}, current_database())
{%- endmacro %}

{% macro stored_table(within, destination, mined_from) -%}
query_table('"' || replace({{ home(destination, mined_from) }}, '"', '""') || '"' || {{ within }})
{%- endmacro %}

{# True, or an error unless the rules there are the ones that the macro was stored with. #}
{% macro is_at_home(destination, mined_from, run_id) -%}
(
    select if(count(*) = 1, true, error(
        'This macro was stored with other rules than those it would read. USE its database, or mine again.'
    ))
    from duckdb_tables()
    where
        database_name = {{ home(destination, mined_from) }}
        and schema_name = {{ destination.schema }}
        and lower(table_name) = lower({{ destination.table('rules').parts[-1] }})
        and contains(concat(comment, sql), {{ run_id }})
)
{%- endmacro %}

{% macro current_database() %}
select current_database()
{% endmacro %}

{% macro recommend(destination, mined_from, run_id, rules, leading, items, number_type) %}
{# An argument is read where no column of ours can capture its name. No alias is referred to,
   since a caller's column of that name would win. #}
{% set segment %}{% for column in leading %}{{ column | name }}, {% endfor %}{% endset %}
{% set rank %}row_number() over (partition by {{ segment }}1 order by {{ best_first() }}){% endset %}
{% set held %}
{% if number_type %}
{% set own %}try_cast(sqlmine_item as {{ number_type | safe }})::varchar{% endset %}
list_transform(
    basket_items::varchar[],
    lambda sqlmine_item: if({{ by_value(own) }} = {{ by_value('sqlmine_item' | name) }}, {{ own }}, sqlmine_item)
)
{%- else %}basket_items::varchar[]{% endif %}
{% endset %}
(basket_items, per_basket := 5) as table
select
    {{ segment }}
    ({{ rank }})::integer as rank,
    item, coalesce(label, item::varchar) as label, rule_id, antecedent_label, confidence, lift
from (
    select *
    from (
        select
            {{ segment }}unnest(consequent) as item, len(consequent) as offered_with,
            rule_id, antecedent_label, confidence, lift, count, held, most
        from (select {{ held }} as held, per_basket as most) as basket
        inner join {{ stored_table(rules, destination, mined_from) }} as stored
            on list_has_all(basket.held, stored.antecedent::varchar[])
    )
    where not list_contains(held, item::varchar)
    qualify row_number() over (partition by {{ segment }}item order by {{ best_first() }}) = 1
) as offers
left join (
    select item, min(label) as label from {{ stored_table(items, destination, mined_from) }} group by item
) as labels using (item)
where {{ is_at_home(destination, mined_from, run_id) }}
qualify {{ rank }} <= most
order by {{ segment }}rank
{% endmacro %}

{% macro baskets(destination, mined_from, run_id, rules, leading, source, keys, required, item, where, quantity, max_width) %}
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
{% endmacro %}
