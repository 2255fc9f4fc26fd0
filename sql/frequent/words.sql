-- One row per key and run of 64 baskets in which some basket holds it.
select key, basket >> 6 as word, bit_or(1::ubigint << (basket & 63)::ubigint) as bits
from {{ lines }}
group by key, word
