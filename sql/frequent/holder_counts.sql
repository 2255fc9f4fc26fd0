-- One row per set that some basket holds.
select id, sum(bit_count(bits))::bigint as count from {{ holders }} group by id
