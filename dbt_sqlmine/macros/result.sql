{# Another of a sqlmine model's tables: {{ sqlmine.result(ref('cross_sell'), 'changes') }}. #}
{% macro result(model, kind) %}
    {{ return(model.replace_path(identifier=model.identifier ~ '_' ~ kind)) }}
{% endmacro %}
