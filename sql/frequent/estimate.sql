{% from 'inputs/macros.sql' import key_columns %}

{% macro keys(baskets, share) %}
-- One row per basket of the sample. Its key decides, so the order of the rows does not.
select * from {{ baskets.reading.keys }}
where hash(hash({{ key_columns(baskets.reading.key_columns | length) }}), 1) >> 11 < {{ share }} * (1::bigint << 53)
{% endmacro %}

{% macro lines(lines, keys) %}
select * from {{ lines }} semi join {{ keys }} using (basket)
{% endmacro %}
