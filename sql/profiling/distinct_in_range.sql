-- One row: the number of distinct whole numbers, from a bit for each.
select bit_count(bitstring_agg({{ value }}::bigint, {{ low }}::bigint, {{ high }}::bigint)) from {{ rows }}
