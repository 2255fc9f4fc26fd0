{% from 'inputs/macros.sql' import by_value %}
{% from 'offers/macros.sql' import as_rules, best_first, may_fill, offer_columns, vote %}
{# The DuckDB table macros NAME_recommend and NAME_baskets, each from its parameters on.
   They have subqueries, not CTEs: with those, DuckDB 2.0 can hang when one is joined to a table. #}

{# The database of a macro's tables. That is the current one, so that the file may
   be renamed, unless the caller has only attached the file, under the name that it had. #}
{% macro database(home) -%}
if(current_database() in ('memory', {{ home.mined_from }}), {{ home.destination.database }}, current_database())
{%- endmacro %}

{% macro stored_table(within, home) -%}
query_table('"' || replace({{ database(home) }}, '"', '""') || '"' || {{ within }})
{%- endmacro %}

{% macro stored_rules(within, home) -%}
({{ as_rules(stored_table(within, home), home.kind) }})
{%- endmacro %}

{# True, or an error unless the rules there are the ones that the macro was stored with. #}
{% macro is_at_home(home) -%}
(
    select if(count(*) = 1, true, error(
        'This macro was stored with other rules than those it would read. USE its database, or mine again.'
    ))
    from duckdb_tables()
    where
        database_name = {{ database(home) }}
        and schema_name = {{ home.destination.schema }}
        and lower(table_name) = lower({{ home.destination.table(home.kind).parts[-1] }})
        and contains(concat(comment, sql), {{ home.run_id }})
)
{%- endmacro %}

{% macro current_database() %}
select current_database()
{% endmacro %}

{# The caller's basket, as one row. It is read where no column of ours can capture its name. #}
{% macro cart(number_type) -%}
{% set own %}try_cast(sqlmine_item as {{ number_type | safe }})::varchar{% endset %}
(
    select
{% if number_type %}
        list_transform(
            basket_items::varchar[],
            lambda sqlmine_item: if({{ by_value(own) }} = {{ by_value('sqlmine_item' | name) }}, {{ own }}, sqlmine_item)
        ) as held,
{% else %}
        basket_items::varchar[] as held,
{% endif %}
        per_basket as most
) as cart
{%- endmacro %}

{% macro recommend(home, rules, leading, items, number_type, fillers) %}
{# The same offers as `offer` in offers/kernels.py makes. No alias is referred to in its own
   SELECT, since a caller's column of that name would win. #}
{% set segment %}{% for column in leading %}{{ column | name }}, {% endfor %}{% endset %}
{% set rank %}
row_number() over (
    partition by {{ segment }}1
    order by {% if home.kind == 'rules' %}rule_id is null asc, {% endif %}total_votes desc, may_fill desc, support desc, item asc
)
{%- endset %}
(basket_items, per_basket := 5) as table
select
    {{ segment }}
    ({{ rank }})::integer as rank,
    {{ offer_columns() }}
from (
    select
        items.*, rule_id, antecedent_label, confidence, lift, most,
        {{ vote('support', home.kind) }} + coalesce(rule_votes, 0) as total_votes
    from {{ cart(number_type) }} {# First, or DuckDB 1.5 looks for the tables as it stores the macro. #}

    inner join (
        select {{ segment }}item, label, support, {{ may_fill(fillers, stored_rules(rules, home)) }} as may_fill
        from {{ stored_table(items, home) }}
    ) as items on not coalesce(list_contains(held, items.item::varchar), false)
    left join (
        select
            *,
            sum(if(len(antecedent) = 1, {{ vote('rule_weight', home.kind) }}, 0)) over (partition by {{ segment }}item)
            + if(len(antecedent) > 1, {{ vote('rule_weight', home.kind) }}, 0) as rule_votes
        from (
            select *
            from (
                select
                    {{ segment }}unnest(consequent) as item,
                    antecedent, consequent, rule_id, antecedent_label, confidence, lift, count, rule_weight
                from {{ cart(number_type) }}
                inner join {{ stored_rules(rules, home) }} as stored on list_has_all(held, stored.antecedent::varchar[])
            )
            qualify row_number() over (partition by {{ segment }}antecedent, item order by {{ best_first() }}) = 1
        )
        qualify row_number() over (partition by {{ segment }}item order by {{ best_first() }}) = 1
    ) as offers
        on offers.item = items.item
{% for column in leading %}
        and offers.{{ column | name }} is not distinct from items.{{ column | name }}
{% endfor %}
    where may_fill or rule_id is not null
)
where {{ is_at_home(home) }}
qualify {{ rank }} <= most
order by {{ segment }}rank
{% endmacro %}

{% macro baskets(home, rules, leading, source, keys, required, item, where, quantity, max_width) %}
{% set segment %}{% for column in leading %}{{ column | name }} as segment_{{ loop.index }}, {% endfor %}{% endset %}
(wanted_rule) as table
select {% for key in keys %}key_{{ loop.index }} as {{ key }}, {% endfor %}

from (
    select {% for key in keys %}{{ key }} as key_{{ loop.index }}, {% endfor %}{{ segment }}{{ item }} as item
    from {{ stored_table(source, home) }}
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
    inner join {{ stored_table(rules, home) }} as stored on stored.rule_id = wanted.id
) as members
    on members.item = lines.item
{% for column in leading %}
    and members.segment_{{ loop.index }} is not distinct from lines.segment_{{ loop.index }}
{% endfor %}
where {{ is_at_home(home) }}
group by {% for key in keys %}key_{{ loop.index }}, {% endfor %}size
having count(distinct lines.item) = size
{% endmacro %}
