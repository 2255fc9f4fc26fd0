{% from 'frequent/macros.sql' import number %}

{# A level keeps an itemset's codes in sorted columns, which are far cheaper than a list. #}
{% macro codes(size) -%}
{% for place in range(1, size + 1) %}code_{{ place }}{% if not loop.last %}, {% endif %}{% endfor %}
{%- endmacro %}

{# An itemset's key: its parent's number and its last item, in one. #}
{% macro key(parent, item, vocabulary) -%}
({{ parent | safe }}::bigint * {{ vocabulary.row_count + 1 }} + {{ item | safe }})
{%- endmacro %}

{# What a candidate takes from its parent, `low`, and from the item that it adds, `high`. #}
{% macro extended(size, vocabulary) -%}
{{ number('low') }} as parent_id,
    {{ key(number('low'), 'high.item', vocabulary) }} as key,
    high.item,
    high.code,
    xor(low.fingerprint, hash(high.code)) as fingerprint,
    least(low.code_1, high.code) as code_1,
{% for place in range(2, size + 1) %}
    greatest(low.code_{{ place - 1 }}, least(low.code_{{ place }}, high.code)) as code_{{ place }},
{% endfor %}
    greatest(low.code_{{ size }}, high.code) as code_{{ size + 1 }},
    low.count as parent_count
{%- endmacro %}

{# The order in which the itemsets of one parent join. The prefix join may take the rarest first,
   which keeps bitmaps short; the extend join needs one order of items for all. #}
{% macro place(join, count, item) -%}
{% if join == 'prefix' %}({{ count }} << 31) {% endif %}- {{ item }}::bigint
{%- endmacro %}

{# The word of a bitmap that holds these basket numbers. #}
{% macro word(number, word_bits) -%}
{% if word_bits < 128 %}
bit_or(1::hugeint << {{ number }} % {{ word_bits }})
{%- else %}
bitstring_agg({{ number }} % {{ word_bits }}, 0, {{ word_bits - 1 }})
{%- endif %}
{%- endmacro %}

{# Each basket's pairs. Given the frequent items, only theirs, each with a number from 0 up. #}
{% macro pairs_in(lines, baskets, frequent) -%}
(
    select rarer, other{% if frequent %}, high.place * (high.place - 1) // 2 + low.place as pair_number{% endif %}

    from (select item as rarer, unnest(items) as other from {{ lines }} inner join {{ baskets }} using (basket))
{% if frequent %}
{% for side, column in [('high', 'rarer'), ('low', 'other')] %}
    inner join (select item, row_number() over (order by item asc) - 1 as place from {{ frequent }}) as {{ side | name }}
        on {{ side | name }}.item = {{ column | name }}
{% endfor %}
{% endif %}
    where rarer > other
)
{%- endmacro %}

{# PCY's hash. The commonest pairs have the lowest numbers, so they never share a bucket. #}
{% macro bucket(bucket_count) -%}
pair_number % {{ bucket_count }}
{%- endmacro %}
