{% from 'frequent/macros.sql' import look_up %}

{% macro bitmaps(lines) %}
-- One row per key and run of 64 baskets in which some basket holds it.
select key, basket >> 6 as word, bit_or(1::ubigint << (basket & 63)::ubigint) as bits
from {{ lines }}
group by key, word
{% endmacro %}

{% macro keyed_lines(lines, vocabulary) %}
-- One row per line of an item that may be frequent.
select basket, rank as key from {{ lines }} where rank <= {{ vocabulary.row_count }}
{% endmacro %}

{% macro keyed_sets(itemsets, vocabulary) %}
-- One row per itemset, with its items' ranks, the rarest first.
select row_number() over () as id, sets.*, list_sort({{ look_up('rank_of') }}, 'desc') as keys
from {{ itemsets }} as sets
cross join (select list(rank order by code asc) as rank_of from {{ vocabulary }})
{% endmacro %}

{% macro counts(covers) %}
-- One row per set that some basket holds.
select id, sum(bit_count(bits))::bigint as count from {{ covers }} group by id
{% endmacro %}
