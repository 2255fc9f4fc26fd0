{% from 'streaming/macros.sql' import digest %}

{# One row: the settings as a struct, whatever columns their version has. #}
{% macro settings(settings) %}
select any_value(settings) from {{ settings }} as settings
{% endmacro %}

{% macro new_settings(version, reading, question, bound, max_size) %}
select
    {{ version }} as format_version,
    {{ reading }}::json as reading,
    {{ question }} as question,
    {{ bound }}::bigint as bound,
    {{ max_size }}::bigint as max_size
{% endmacro %}

{# One row: whether as many lines are stored as were taken in. #}
{% macro is_whole(lines, batches) %}
select coalesce(sum(line_count), 0) = (select count(*) from {{ lines }}) from {{ batches }} where is_held
{% endmacro %}

{# One row per batch that the stream has ever seen, and not forgotten. #}
{% macro known(is_mined, plan) %}
select * {% if is_mined %}replace (false as is_recent){% endif %} from {{ plan }} where is_known
{% endmacro %}

{# One row per row of a table of format 1, as format 2 has it. Its baskets have no keys. Nor do the
   stored batches keep their fingerprints, so each is read again, with keys, if the source has it. #}
{% macro upgraded(is_lines, table) %}
{% if is_lines %}
select *, null::varchar as basket_key from {{ table }}
{% else %}
select * replace (if(is_held, null, fingerprint) as fingerprint) from {{ table }}
{% endif %}
{% endmacro %}

{# Gives the stored lines the columns of the new ones, in their types. #}
{% macro widen(table, old, new) %}
{% for column, type in new.items() if old.get(column) != type %}
alter table {{ table }} {% if column in old %}alter column {{ column | name }} type{% else %}add column {{ column | name }}{% endif %} {{ type | safe }};
{% endfor %}
{% endmacro %}

{% macro renew(table, plan, lines) %}
delete from {{ table }} where batch in (select batch from {{ plan }} where is_dropped);
insert into {{ table }} by name select * from {{ lines }}
{% endmacro %}

{# One row: what changes when any row of a look-up does. #}
{% macro look_up_fingerprint(source) %}
select count(*), sum({{ digest(source.types) }}) from {{ source.relation }}
{% endmacro %}
