-- One row, in the form of NAME_segments: a run's one threshold, as given or as logged.
select
{% for column, type in segments.items() %}
    null::{{ type | safe }} as {{ column | name }},
{% endfor %}
{% if segments %}
    null::bigint as min_count  -- Each segment had its own, and the run did not write them.
{% elif run_id %}
    (select max(min_count) from {{ log }} where run_id = {{ run_id }}) as min_count
{% else %}
    {{ min_count }}::bigint as min_count
{% endif %}
