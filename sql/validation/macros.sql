{% from 'inputs/macros.sql' import item_text %}

{# The seed and these columns of a basket's key, as one text. Its MD5 is a random draw that is the
   same in any order of the rows, on any number of threads, and in any version of DuckDB. #}
{% macro seeded_key(seed, columns) -%}
concat_ws('/', {{ seed }}{% for _, type in columns %}, {{ item_text(('key_%d' % loop.index) | name, type) }}{% endfor %})
{%- endmacro %}
