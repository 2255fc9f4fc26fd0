-- The number of distinct keys, from one bit for each whole number in their range.
select bit_count(bitstring_agg(key_1::bigint, {{ low }}, {{ high }})) from {{ lines }}
