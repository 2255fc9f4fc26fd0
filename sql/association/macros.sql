{# Whether a count over its antecedent's reaches the threshold, in whole numbers. #}
{% macro passes(count, antecedent_count, confidence, wide) -%}
{{ count | safe }}::{{ wide }} * {{ confidence.denominator }} - {{ confidence.margin }}
        >= {{ antecedent_count | safe }}::{{ wide }} * {{ confidence.numerator }}
{%- endmacro %}

{# A fraction, as a number that ranks it exactly among others. If there are too many baskets for a
   double to do so, that is the fraction times 2^84, which tells any two apart up to 2^42 baskets. #}
{% macro share(part, whole, scaled) -%}
{% if scaled %}(({{ part | safe }}::hugeint << 84) // {{ whole | safe }}){% else %}({{ part | safe }}::double / {{ whole | safe }}){% endif %}
{%- endmacro %}

{% macro as_double(share, scaled) -%}
({{ share | safe }}){% if scaled %}::double / 2 ** 84{% endif %}
{%- endmacro %}

{# For a stored macro: the database of its tables. That is the current one, so that the file may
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

{# A rule as one number. #}
{% macro rule_key(antecedent, consequent) -%}
(({{ antecedent | safe }}::bigint << 32) + {{ consequent | safe }})
{%- endmacro %}

{# A row for each place in a list of up to this length. The optimizer takes `unnest` to add no
   rows, and so would build its hash tables on the larger side. #}
{% macro places(length) -%}
cross join range(1, {{ length + 1 }}) as places(place)
{%- endmacro %}

{# The order of offers. A rule that offers an item alone is at least as confident as one that
   offers it with others, and its lift is the item's own. #}
{% macro best_first() -%}
confidence desc, offered_with asc, lift desc, count desc, rule_id asc, item asc
{%- endmacro %}
