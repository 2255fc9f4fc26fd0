{# Mines the rows that the model selects, with the options in its config. The tables are named
   MODEL_rules, MODEL_changes and so on, and the model itself is a view of the main one. #}
{% materialization sqlmine, adapter='duckdb' %}
    {% set existing = load_cached_relation(this) %}
    {% set view = this.incorporate(type='view') %}

    {{ run_hooks(pre_hooks, inside_transaction=False) }}
    {% call statement('prepare', language='python') %}{{ sqlmine.python_step('prepare', model, this, sql) }}{% endcall %}

    {# A Python statement begins no transaction by itself. #}
    {% call statement('begin') %}select 1{% endcall %}
    {{ run_hooks(pre_hooks, inside_transaction=True) }}
    {% if existing is not none and not existing.is_view %}
        {% call statement('make_way') %}drop table {{ existing }}{% endcall %}
    {% endif %}
    {% if config.get('sql_header') %}
        {% call statement('header') %}{{ config.get('sql_header') }}{% endcall %}
    {% endif %}
    {% call statement('main', language='python') %}{{ sqlmine.python_step('build', model, this, sql) }}{% endcall %}
    {% if config.get('contract').enforced %}{{ sqlmine.check_contract(view) }}{% endif %}
    {{ run_hooks(post_hooks, inside_transaction=True) }}
    {% do apply_grants(view, config.get('grants'), should_revoke(existing, full_refresh_mode=True)) %}
    {% do persist_docs(view, model) %}
    {% do adapter.commit() %}

    {{ run_hooks(post_hooks, inside_transaction=False) }}
    {{ return({'relations': [view]}) }}
{% endmaterialization %}


{# The contract is for the mined rows. A view takes no constraints, so a copy is put through them. #}
{% macro check_contract(view) %}
    {% do get_assert_columns_equivalent('select * from ' ~ view) %}
    {% set copy = make_intermediate_relation(view) %}
    {% call statement('constraints') %}
        create table {{ copy }} {{ get_table_columns_and_constraints() }};
        insert into {{ copy }} by name select * from {{ view }};
        drop table {{ copy }}
    {% endcall %}
{% endmacro %}


{# A module in the form that dbt-duckdb runs. JSON text, encoded again, is a Python string. #}
{% macro python_step(step, model, relation, sql) %}
import json

from sqlmine import SqlmineError
from sqlmine.jobs.dbt import {{ step }}

MODEL = json.loads({{ tojson(tojson({
    'relation': [relation.database, relation.schema, relation.identifier],
    'config': model.config,
    'sql': sql,
})) }})


def dbtObj(load):
    pass


def model(dbt, session):
    try:
        {{ step }}(session, MODEL)
    except SqlmineError as error:  # dbt-duckdb prints every frame that it is given.
        raise error.with_traceback(None) from None


def materialize(rows, session):
    pass
{% endmacro %}
